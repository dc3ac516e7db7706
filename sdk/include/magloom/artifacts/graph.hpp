#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "magloom/artifact.hpp"

namespace magloom {

struct Edge {
    std::uint32_t from;
    std::uint32_t to;
    float weight = 1;
};

/// An undirected, weighted graph over the items, in compressed sparse rows.
/// Each edge is stored at both ends; neighbours are sorted and distinct; there are no loops.
struct Graph {
    static constexpr std::string_view type_id = "magloom.graph/1";

    /// What becomes of the weights of an edge that is listed several times, in either direction.
    enum class Repeats { sum, max };
    static Graph from_edges(std::size_t vertex_count, std::span<const Edge> edges, Repeats repeats = Repeats::sum);
    /// The same for edges in several lists, of which a thread takes one at a time. They are freed before the graph is
    /// made.
    static Graph from_lists(std::size_t vertex_count, std::vector<std::vector<Edge>> lists,
                            Repeats repeats = Repeats::sum);
    /// The graph of the edges that find(source, edges) appends, for each source below `source_count`, on all threads.
    /// `edges` may already hold those of other sources, which must be left alone.
    static Graph gather(std::size_t vertex_count, std::size_t source_count,
                        const std::function<void(std::uint32_t source, std::vector<Edge>& edges)>& find,
                        Repeats repeats = Repeats::sum);

    std::vector<std::uint64_t> offsets = {0};
    std::vector<std::uint32_t> targets;
    std::vector<float> weights;
    std::string name;  ///< What the edges mean, such as "paired ends", for logs and reports.

    std::size_t size() const { return offsets.size() - 1; }
    std::size_t edge_count() const { return targets.size() / 2; }
    std::size_t degree(std::size_t vertex) const { return offsets[vertex + 1] - offsets[vertex]; }
    std::span<const std::uint32_t> neighbours(std::size_t vertex) const {
        return {targets.data() + offsets[vertex], degree(vertex)};
    }
    std::span<const float> neighbour_weights(std::size_t vertex) const {
        return {weights.data() + offsets[vertex], degree(vertex)};
    }
    /// 0 if there is no such edge.
    float weight_between(std::uint32_t from, std::uint32_t to) const;

    /// Each edge once, from its lower end.
    std::vector<Edge> edges() const;
    /// The graph among groups of vertices, with the weights between two groups summed. A negative group is none.
    Graph contract(std::span<const std::int32_t> groups) const;

    std::size_t row_count() const { return size(); }
    /// The subgraph among these vertices.
    Graph select(Rows vertices) const;
    void serialize(Archive& archive) { archive(offsets, targets, weights, name); }
};

}  // namespace magloom
