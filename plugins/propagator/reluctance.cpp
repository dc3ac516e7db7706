#include "reluctance.hpp"

namespace magloom::propagator {

Graph with_outside(const Graph& graph, std::span<const float> reluctance) {
    const auto outside = static_cast<std::uint32_t>(graph.size());
    std::vector<Edge> edges = graph.edges();
    for (std::uint32_t vertex = 0; vertex < outside; ++vertex) {
        if (graph.degree(vertex) > 0 && reluctance[vertex] > 0) edges.push_back({vertex, outside, reluctance[vertex]});
    }
    Graph joined = Graph::from_edges(graph.size() + 1, edges);
    joined.name = graph.name;
    return joined;
}

}  // namespace magloom::propagator
