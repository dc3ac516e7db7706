#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/graph.hpp"

namespace magloom::groups {

/// Each vertex's group, numbered from 0. Groups grow along their heaviest edges until the
/// sizes of their vertices sum to `target_size`, or no edge of substance leaves them.
std::vector<std::int32_t> cut_graph(const Graph& graph, std::span<const float> sizes, float target_size);

}  // namespace magloom::groups
