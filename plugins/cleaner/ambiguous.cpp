#include "ambiguous.hpp"

namespace magloom::cleaner {
namespace {

constexpr std::uint32_t kUnreached = UINT32_MAX;
constexpr std::uint32_t kSeveralSources = UINT32_MAX;
constexpr std::int32_t kSeveralLabels = -1;

/// A vertex's nearest labelled vertices, itself included.
struct Nearest {
    std::uint32_t distance = kUnreached;
    std::uint32_t source = kSeveralSources;
    std::int32_t label = kSeveralLabels;
};

/// One breadth-first search from all labelled vertices at once.
std::vector<Nearest> nearest_labelled(const Graph& graph, std::span<const std::int32_t> labels) {
    std::vector<Nearest> nearest(graph.size());
    std::vector<std::uint32_t> queue;
    for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
        if (labels[vertex] < 0) continue;
        nearest[vertex] = {0, vertex, labels[vertex]};
        queue.push_back(vertex);
    }
    for (std::size_t head = 0; head < queue.size(); ++head) {
        const Nearest here = nearest[queue[head]];
        for (const auto neighbour : graph.neighbours(queue[head])) {
            Nearest& there = nearest[neighbour];
            if (there.distance == kUnreached) {
                there = {here.distance + 1, here.source, here.label};
                queue.push_back(neighbour);
            } else if (there.distance == here.distance + 1) {
                if (there.source != here.source) there.source = kSeveralSources;
                if (there.label != here.label) there.label = kSeveralLabels;
            }
        }
    }
    return nearest;
}

}  // namespace

// Call the vertices whose only nearest labelled vertex is v its cell. A shortest path from v to a closest labelled
// vertex w stays in the cell for just under half its length, and w is nearest to the first vertex outside. So the
// edges that leave the cell reveal all of v's closest labelled vertices, and no search from v is needed.
std::vector<std::uint32_t> find_ambiguous(const Graph& graph, std::span<const std::int32_t> labels,
                                          std::uint32_t reach) {
    const std::vector<Nearest> nearest = nearest_labelled(graph, labels);
    std::vector<std::uint32_t> closest(graph.size(), reach);
    std::vector<bool> disagrees(graph.size());
    for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
        const Nearest inside = nearest[vertex];
        if (inside.source == kSeveralSources) continue;
        for (const auto neighbour : graph.neighbours(vertex)) {
            const Nearest outside = nearest[neighbour];
            const std::uint32_t distance = inside.distance + 1 + outside.distance;
            if (outside.source == inside.source || distance > closest[inside.source]) continue;
            if (distance < closest[inside.source]) disagrees[inside.source] = false;
            closest[inside.source] = distance;
            if (outside.label != inside.label) disagrees[inside.source] = true;
        }
    }
    std::vector<std::uint32_t> ambiguous;
    for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
        if (disagrees[vertex]) ambiguous.push_back(vertex);
    }
    return ambiguous;
}

Graph without_conflicts(const Graph& graph, std::span<const std::int32_t> labels) {
    Graph kept;
    kept.name = graph.name;
    for (std::size_t vertex = 0; vertex < graph.size(); ++vertex) {
        for (std::uint64_t arc = graph.offsets[vertex]; arc < graph.offsets[vertex + 1]; ++arc) {
            const std::int32_t other = labels[graph.targets[arc]];
            if (labels[vertex] >= 0 && other >= 0 && labels[vertex] != other) continue;
            kept.targets.push_back(graph.targets[arc]);
            kept.weights.push_back(graph.weights[arc]);
        }
        kept.offsets.push_back(kept.targets.size());
    }
    return kept;
}

}  // namespace magloom::cleaner
