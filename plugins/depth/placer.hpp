#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "chains.hpp"
#include "tally.hpp"

namespace magloom::depth {

/// Finds where sketched reads lie on the contigs. One object serves one thread at a time.
class Placer {
public:
    /// `parcel` tells this sketch from the sample's others. It also seeds the choice among equally good places.
    void place(const SeedIndex& index, std::span<const std::uint32_t> contig_lengths, const Sketch& sketch,
               std::uint64_t parcel);
    /// Adds what place() found.
    void add_to(SampleTally& tally) const;

private:
    struct Found {
        std::uint64_t fragment;
        Placement placement;
        bool mate_elsewhere;
    };
    struct Insert {
        std::uint32_t size;
        bool face_inward;
    };
    using Pair = std::array<Sketch::Read, 2>;

    Extension extended(const Chain& chain, const Sketch::Read& read) const;
    void place_single(const Sketch::Read& read, std::uint64_t fragment);
    void place_pair(const Pair& reads, std::uint64_t fragment);
    void place_together(const Pair& reads, const std::array<const Chain*, 2>& chains, std::uint64_t fragment);
    void place_apart(const Pair& reads, std::uint64_t fragment);

    const Sketch* sketch_ = nullptr;
    std::span<const std::uint32_t> contig_lengths_;
    ChainFinder finder_;
    std::array<std::vector<Chain>, 2> chains_;
    std::vector<Chain> taken_;
    std::vector<Found> found_;
    std::vector<Insert> inserts_;
    std::uint64_t placed_reads_ = 0;
};

}  // namespace magloom::depth
