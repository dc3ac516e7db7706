#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/graph.hpp"

namespace magloom::cleaner {

/// The labelled vertices of which some closest labelled vertex, within `reach` edges, has another label. A negative
/// label is none. Takes time in proportion to the size of the graph.
std::vector<std::uint32_t> find_ambiguous(const Graph& graph, std::span<const std::int32_t> labels,
                                          std::uint32_t reach = UINT32_MAX);

/// The graph without its edges between differently labelled vertices.
Graph without_conflicts(const Graph& graph, std::span<const std::int32_t> labels);

}  // namespace magloom::cleaner
