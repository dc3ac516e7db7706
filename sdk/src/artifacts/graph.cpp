#include "magloom/artifacts/graph.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "magloom/parallel.hpp"

namespace magloom {

Graph Graph::from_edges(std::size_t vertex_count, std::span<const Edge> edges, Repeats repeats) {
    std::vector<std::uint64_t> begins(vertex_count + 1);
    for (const Edge& edge : edges) {
        if (std::max(edge.from, edge.to) >= vertex_count) throw std::out_of_range("an edge names a missing vertex");
        if (edge.from == edge.to) continue;
        ++begins[edge.from + 1];
        ++begins[edge.to + 1];
    }
    std::partial_sum(begins.begin(), begins.end(), begins.begin());
    std::vector<std::pair<std::uint32_t, float>> arcs(begins.back());
    std::vector<std::uint64_t> cursors = begins;
    for (const Edge& edge : edges) {
        if (edge.from == edge.to) continue;
        arcs[cursors[edge.from]++] = {edge.to, edge.weight};
        arcs[cursors[edge.to]++] = {edge.from, edge.weight};
    }
    // Sorting by weight too makes sums independent of the order of `edges`, and equal at both ends.
    parallel_chunks(vertex_count, 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) std::sort(arcs.data() + begins[i], arcs.data() + begins[i + 1]);
    });

    Graph graph;
    graph.targets.reserve(arcs.size());
    graph.weights.reserve(arcs.size());
    for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
        for (std::uint64_t at = begins[vertex]; at < begins[vertex + 1]; ++at) {
            const auto [target, weight] = arcs[at];
            if (at == begins[vertex] || target != graph.targets.back()) {
                graph.targets.push_back(target);
                graph.weights.push_back(weight);
            } else {
                float& kept = graph.weights.back();
                kept = repeats == Repeats::sum ? kept + weight : std::max(kept, weight);
            }
        }
        graph.offsets.push_back(graph.targets.size());
    }
    return graph;
}

std::vector<Edge> Graph::edges() const {
    std::vector<Edge> list;
    list.reserve(edge_count());
    for (std::uint32_t vertex = 0; vertex < size(); ++vertex) {
        for (auto edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
            if (vertex < targets[edge]) list.push_back({vertex, targets[edge], weights[edge]});
        }
    }
    return list;
}

Graph Graph::contract(std::span<const std::int32_t> groups) const {
    std::vector<Edge> edges;
    std::size_t group_count = 0;
    for (std::size_t vertex = 0; vertex < size(); ++vertex) {
        if (groups[vertex] < 0) continue;
        const auto from = static_cast<std::uint32_t>(groups[vertex]);
        group_count = std::max<std::size_t>(group_count, from + 1);
        for (auto edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
            const std::int32_t to = groups[targets[edge]];
            if (to > groups[vertex]) edges.push_back({from, static_cast<std::uint32_t>(to), weights[edge]});
        }
    }
    return from_edges(group_count, edges);
}

Graph Graph::select(Rows vertices) const {
    Graph part;
    part.name = name;
    for (const auto vertex : vertices) {
        for (std::uint64_t at = offsets[vertex]; at < offsets[vertex + 1]; ++at) {
            const auto found = std::ranges::lower_bound(vertices, targets[at]);
            if (found == vertices.end() || *found != targets[at]) continue;
            part.targets.push_back(static_cast<std::uint32_t>(found - vertices.begin()));
            part.weights.push_back(weights[at]);
        }
        part.offsets.push_back(part.targets.size());
    }
    return part;
}

}  // namespace magloom
