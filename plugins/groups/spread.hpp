#pragma once

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"

namespace magloom::groups {

/// Below this share of overlapping bases a sample is shallow, and its bins rest mostly on composition.
inline constexpr double kShallowShare = 0.5;

/// The share of all bases that lie in reads with an overlap.
double overlapping_share(const Items& reads, const Graph& overlaps);

/// Gives each read the bin that its group and the groups of the reads it overlaps make most probable, with that
/// probability. `group_bins` has a row for each group. Reads below `least_confidence` are left out.
Labels spread_bins(const Items& reads, const Graph& overlaps, const Labels& groups, const Labels& group_bins,
                   float least_confidence);

}  // namespace magloom::groups
