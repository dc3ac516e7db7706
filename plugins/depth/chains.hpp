#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "placement.hpp"
#include "seed_index.hpp"

namespace magloom::depth {

/// Seeds of a read that match one strand of one contig near one diagonal.
struct Chain {
    std::uint32_t contig;
    bool reverse;
    std::uint32_t votes;
    /// The outermost matching seeds, as indexes into the read's, and where they lie on the contig.
    std::uint32_t first_seed;
    std::uint32_t last_seed;
    std::uint32_t first_position;
    std::uint32_t last_position;
};

class ChainFinder {
public:
    /// Replaces `chains` with those of a read, ordered by contig, strand and diagonal.
    void find(const SeedIndex& index, const Sketch& sketch, const Sketch::Read& read, std::vector<Chain>& chains);

private:
    struct Hit {
        std::uint64_t diagonal;  ///< The contig and strand are in its upper half.
        std::uint32_t seed;
        std::uint32_t position;
    };
    static Chain join(std::span<Hit> hits);

    std::vector<Hit> hits_;
};

/// A chain grown to where the read or the contig ends.
struct Extension {
    Placement placement;  ///< Without divergence and quality.
    std::uint32_t seeds;  ///< Of the read within it, matching or not.
};

/// Each side grows unless so many seeds fail there that the read must part from the contig, as a chimera does.
Extension extend(const Chain& chain, std::span<const Seed> seeds, const Sketch::Read& read,
                 std::uint32_t contig_length);

/// The divergence at which this share of seeds is expected to survive.
std::uint16_t divergence_of(std::uint32_t votes, std::uint32_t seeds);

}  // namespace magloom::depth
