#include "views.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "magloom/error.hpp"
#include "magloom/parallel.hpp"

namespace magloom::propagator {
namespace {

Graph union_of(std::span<const Graph* const> graphs) {
    const std::size_t size = graphs.front()->size();
    const auto list_edges = [&](std::uint32_t from, std::vector<Edge>& edges) {
        for (const Graph* graph : graphs) {
            for (const auto to : graph->neighbours(from)) {
                if (from < to) edges.push_back({from, to});
            }
        }
    };
    Graph all = Graph::gather(size, size, list_edges, Graph::Repeats::max);
    all.name = "all views";
    return all;
}

}  // namespace

Views::Views(std::span<const Graph* const> graphs, Laplacian kind)
    : count_(graphs.size()),
      union_(union_of(graphs)),
      diagonals_(union_.size() * count_),
      couplings_(union_.targets.size() * count_) {
    for (std::size_t view = 0; view < count_; ++view) add_view(view, *graphs[view], kind);
}

void Views::add_view(std::size_t view, const Graph& graph, Laplacian kind) {
    if (!std::ranges::all_of(graph.weights, [](float weight) { return weight > 0 && std::isfinite(weight); })) {
        throw UsageError("labels spread only along weights above 0, which the graph '{}' does not keep to", graph.name);
    }
    std::vector<double> scales(graph.size(), 1);
    for (std::size_t vertex = 0; vertex < graph.size(); ++vertex) {
        const auto weights = graph.neighbour_weights(vertex);
        if (weights.empty()) continue;
        const double degree = std::accumulate(weights.begin(), weights.end(), 0.0);
        if (kind == Laplacian::normalised) scales[vertex] = 1 / std::sqrt(degree);
        diagonals_[vertex * count_ + view] = kind == Laplacian::normalised ? 1 : degree;
    }
    parallel_chunks(graph.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            std::uint64_t arc = union_.offsets[vertex];
            for (std::uint64_t own = graph.offsets[vertex]; own < graph.offsets[vertex + 1]; ++own) {
                while (union_.targets[arc] != graph.targets[own]) ++arc;
                couplings_[arc * count_ + view] = graph.weights[own] * (scales[vertex] * scales[graph.targets[own]]);
            }
        }
    });
}

}  // namespace magloom::propagator
