#pragma once

#include <span>

#include "magloom/artifacts/graph.hpp"

namespace magloom::propagator {

/// The graph with one more vertex, which stands for "none of these". Each vertex that has an edge is joined to it by
/// its reluctance, so a label fills a small pocket but fades along a long path or in a large region.
Graph with_outside(const Graph& graph, std::span<const float> reluctance);

}  // namespace magloom::propagator
