#pragma once

#include <cstdint>
#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::groups {

/// Each read's share of its genome, in bases. `depth` has one column: the other reads over the read.
std::vector<float> genome_shares(const Items& reads, const Matrix& depth);

/// Groups of reads, described as if they had been assembled.
struct Pooled {
    Items items;   ///< A length is the stretch of genome that the group covers.
    Matrix depth;  ///< A column for each sample.
    /// Enough reads of each group to cover it a few times over. More would say no more about its composition.
    Labels delegates;
};

Pooled pool_groups(const Items& reads, const Matrix& depth, const Labels& groups);

/// The log odds that two groups are of one genome. Overlaps speak for it, by their share of all that leave either
/// group, and homologs against.
Graph link_groups(const Graph& overlaps, const Graph* homologs, const Labels& groups);

}  // namespace magloom::groups
