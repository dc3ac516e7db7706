#include "reluctance.hpp"

namespace magloom::propagator {
namespace {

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

}  // namespace

Views views_with_outside(std::span<const Graph* const> graphs, std::span<const float> reluctance, Laplacian kind) {
    std::vector<Graph> joined(graphs.size());
    std::vector<const Graph*> views(graphs.size());
    for (std::size_t view = 0; view < graphs.size(); ++view) {
        joined[view] = with_outside(*graphs[view], reluctance);
        views[view] = &joined[view];
    }
    return {views, kind};
}

}  // namespace magloom::propagator
