#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "chains.hpp"
#include "findings.hpp"
#include "taken_chains.hpp"

namespace magloom::depth {

/// Finds where sketched reads lie on the contigs. One object serves one thread at a time.
class Placer {
public:
    /// `parcel` tells this sketch from the sample's others. It also seeds the choice among equally good places.
    void place(const SeedIndex& index, std::span<const std::uint32_t> contig_lengths, const Sketch& sketch,
               std::uint64_t parcel);
    /// Hands over what place() found.
    void move_to(SampleTally& tally) { findings_.move_to(tally); }

private:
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
    TakenChains taken_;
    Findings findings_;
};

}  // namespace magloom::depth
