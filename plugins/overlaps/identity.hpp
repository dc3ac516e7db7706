#pragma once

#include <vector>

#include "ends.hpp"

namespace magloom::overlaps {

inline constexpr float kLikely = 0.5F;
inline constexpr float kUnlikely = 0.05F;

/// Fills in how likely each overlap is to be identical and unbroken, and returns each rank's share of seeds without an
/// error. Two reads of one place match at the product of their shares, so the shares are learned from the overlaps.
/// Qualities, where there are any, are calibrated on the data and serve as a prior.
std::vector<float> judge_overlaps(Candidates& candidates, const Ends& ends, const Layout& layout, const Items& items);

}  // namespace magloom::overlaps
