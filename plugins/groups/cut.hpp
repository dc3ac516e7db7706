#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"

namespace magloom::groups {

/// Reads that overlap another, and lone reads long enough to be binned by their composition: by default from 1 kb on.
/// A group costs about 4 kB, so the default takes only the longest where lone reads are very many.
std::vector<bool> worth_binning(const Items& reads, const Graph& overlaps,
                                std::optional<std::uint32_t> least_lone_length);

/// Moves each vertex in turn to the group to which it has most weight, which undoes the odd wrong step of growth.
void settle(const Graph& graph, std::span<std::int32_t> groups);

/// Each vertex's group, numbered from 0. Groups grow along their heaviest edges until the
/// sizes of their vertices sum to `target_size`, or no edge of substance leaves them.
std::vector<std::int32_t> cut_graph(const Graph& graph, std::span<const float> sizes, float target_size);

}  // namespace magloom::groups
