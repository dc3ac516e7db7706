#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/graph.hpp"

namespace magloom::propagator {

/// Unlabelled vertices that are connected among themselves. Each component's equations are independent of the rest.
struct Component {
    std::vector<std::uint32_t> vertices;
    std::vector<std::int32_t> bins;  ///< The labels next to it, sorted.
    std::uint64_t arcs = 0;          ///< Those that leave its vertices.
    std::uint64_t inner_arcs = 0;    ///< Those of them that stay inside.
};

/// Leaves out the components that touch no label, whose equations are singular.
std::vector<Component> find_components(const Graph& graph, std::span<const std::int32_t> labels);

}  // namespace magloom::propagator
