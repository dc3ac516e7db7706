#pragma once

#include <cstdint>
#include <vector>

#include "matches.hpp"

namespace magloom::overlaps {

/// Cells of one read, both ends included.
struct CellRange {
    std::uint16_t first;
    std::uint16_t last;
};

/// Matches along one diagonal between a read and a better one, and the chances to match that the diagonal implies.
struct Overlap {
    std::uint32_t query;  ///< Ranks in the layout.
    std::uint32_t target;
    CellRange on_query;  ///< From the first match to the last.
    CellRange on_target;
    std::uint16_t span;     ///< Cells that the reads have in common if the diagonal runs to their ends.
    std::uint16_t matches;  ///< Cells with a match. Seeds in one cell fail together, so they count as one.
    float trials;           ///< Matches to expect in the whole span if neither read had errors.
    float overhang;         ///< The part of them that lies beyond the outermost match, on the worse side.
    float copies;           ///< The places beyond these two that hold a typical matched seed.
    float uniqueness;       ///< The mean of 1 over the other places that hold a matched seed. Repeats make it small.
    bool overhang_follows;  ///< That side is the query's right.
    bool reverse;
    bool two_spots;  ///< The matches lie in no more than two spots, as chance ones do now and then.
    /// Better reads hid next to none of the span. Otherwise `trials` runs high, as the rest is rich in recurring
    /// errors.
    bool in_view;

    // judge_overlaps() fills in the rest.
    float identical = 0;  ///< The probability that the matched part is one sequence, not two related ones.
    float unbroken = 0;   ///< The probability that the matches run to the reads' ends, as those of a repeat do not.
};

struct Candidates {
    std::vector<std::vector<Overlap>> by_block;  ///< In the order of the queries, the strongest few of each.
    std::vector<std::uint16_t> used_cells;
};

/// Gathers each read's matches into overlaps.
Candidates chain_matches(Matches matches, const Layout& layout, Context& context);

}  // namespace magloom::overlaps
