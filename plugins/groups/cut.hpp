#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"

namespace magloom::groups {

/// The length from which a read without overlaps is worth binning by its composition. A group costs about 4 kB, so
/// only the longest are taken where such reads are very many.
std::uint32_t least_lone_length(const Items& reads, const Graph& overlaps);

/// Each vertex's group, numbered from 0. Groups grow along their heaviest edges until the
/// sizes of their vertices sum to `target_size`, or no edge of substance leaves them.
std::vector<std::int32_t> cut_graph(const Graph& graph, std::span<const float> sizes, float target_size);

}  // namespace magloom::groups
