#pragma once

#include <vector>

#include "ends.hpp"

namespace magloom::overlaps {

/// For each rank, the longest part of the read that the judged overlaps show no joint in. That is all of most reads.
std::vector<CellRange> find_trusted_parts(const Candidates& candidates, const Ends& ends, const Layout& layout);

}  // namespace magloom::overlaps
