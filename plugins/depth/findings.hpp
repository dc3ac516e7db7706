#pragma once

#include <cstdint>
#include <vector>

#include "tally.hpp"

namespace magloom::depth {

/// What one thread has found in some reads of a sample. Only adding it to the tally has to wait for other threads.
struct Findings {
    struct Found {
        std::uint64_t fragment;  ///< A hash that the mates of a pair, or the parts of a read, share.
        Placement placement;
        bool mate_elsewhere = false;
        std::uint32_t gap_count = 0;  ///< Its part of `gaps`.
    };
    /// Bases of the contig within a placement that the read has no base opposite to.
    struct Gap {
        std::uint32_t begin;
        std::uint32_t end;
    };
    struct Insert {
        std::uint32_t size;
        bool face_inward;
    };

    /// Leaves the findings empty. The tally's results do not depend on the order in which findings reach it.
    void move_to(SampleTally& tally);

    std::vector<Found> found;
    std::vector<Gap> gaps;
    std::vector<Insert> inserts;
    std::uint64_t reads = 0;
    std::uint64_t placed_reads = 0;
};

}  // namespace magloom::depth
