#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "magloom/artifacts/graph.hpp"

namespace magloom {

/// A cluster is named by one of its vertices. Several threads call both functions at once, so each may read or change
/// only what belongs to the two clusters that it is given, apart from data that no merge changes.
struct MergeRule {
    /// What merging two clusters is worth. `weight` sums the edges between them.
    std::function<double(std::uint32_t first, std::uint32_t second, float weight)> gain;
    /// Folds the second cluster into the first, whose name lives on.
    std::function<void(std::uint32_t kept, std::uint32_t absorbed)> merge;
};

/// Merges all pairs of clusters that are each other's neighbour of greatest gain, again and again, until no gain is
/// positive. A cluster with very many neighbours also takes some of the others that favour it. Each vertex starts as a
/// cluster, and the result names its last one. An edge of weight 0 makes a pair a candidate and no more.
std::vector<std::uint32_t> agglomerate(const Graph& candidates, const MergeRule& rule);

}  // namespace magloom
