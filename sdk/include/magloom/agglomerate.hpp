#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "magloom/artifacts/graph.hpp"

namespace magloom {

/// What merging two clusters is worth. A cluster is named by one of its vertices. `weight` sums the edges between them.
/// Several threads call it at once, perhaps while other clusters than these two merge.
using MergeGain = std::function<double(std::uint32_t first, std::uint32_t second, float weight)>;
/// Folds the second cluster into the first, whose name lives on. Several threads call it at once, on different
/// clusters.
using MergeAction = std::function<void(std::uint32_t kept, std::uint32_t absorbed)>;

/// Merges all pairs of clusters that are each other's neighbour of greatest gain, again and again, until no gain is
/// positive. A cluster with very many neighbours also takes some of the others that favour it. Each vertex starts as a
/// cluster, and the result names its last one. An edge of weight 0 makes a pair a candidate and no more.
std::vector<std::uint32_t> agglomerate(const Graph& candidates, const MergeGain& gain, const MergeAction& merge);

}  // namespace magloom
