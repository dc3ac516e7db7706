#pragma once

#include <vector>

#include "chain.hpp"

namespace magloom::overlaps {

/// For each rank, the longest part of the read that the judged overlaps show no joint in. That is all of most reads.
std::vector<CellRange> find_trusted_parts(const Candidates& candidates, const Layout& layout);

}  // namespace magloom::overlaps
