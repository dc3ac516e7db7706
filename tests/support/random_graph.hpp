#pragma once

#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "magloom/random.hpp"

namespace magloom::test {

/// Up to `edge_count` edges between random vertices, with small whole weights.
inline Graph random_graph(Random& random, std::size_t vertex_count, std::size_t edge_count) {
    const auto vertex = [&] { return static_cast<std::uint32_t>(random.below(vertex_count)); };
    std::vector<Edge> edges(edge_count);
    for (Edge& edge : edges) edge = {vertex(), vertex(), static_cast<float>(1 + random.below(3))};
    return Graph::from_edges(vertex_count, edges);
}

/// About one vertex in `rarity` has one of `bins` labels, and the rest have -1.
inline std::vector<std::int32_t> random_labels(Random& random, std::size_t vertex_count, std::size_t bins,
                                               std::size_t rarity) {
    std::vector<std::int32_t> labels(vertex_count);
    for (auto& label : labels) label = random.below(rarity) == 0 ? static_cast<std::int32_t>(random.below(bins)) : -1;
    return labels;
}

}  // namespace magloom::test
