#include "magloom/artifacts/graph.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "magloom/concatenate.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// One end's copy of an edge.
struct Arc {
    std::uint32_t from;
    std::uint32_t to;
    float weight;
};

/// Both arcs of all edges, dealt into bands of consecutive vertices. A thread then finishes a band within its cache.
class Bands {
public:
    Bands(std::size_t vertex_count, std::span<const Edge> edges)
        : band_bits_(std::max<unsigned>(kFewestBandBits, std::bit_width(vertex_count / kMostBands))),
          begins_((vertex_count >> band_bits_) + 2) {
        const std::size_t chunk_size = std::max(kLeastChunk, edges.size() / kMostBands);
        // For each chunk of edges and each band: first the number of its arcs, and then where they go.
        std::vector<std::vector<std::size_t>> places((edges.size() + chunk_size - 1) / chunk_size);
        const auto for_each_arc = [&](auto visit) {
            parallel_chunks(edges.size(), chunk_size, [&](std::size_t begin, std::size_t end) {
                std::vector<std::size_t>& own = places[begin / chunk_size];
                own.resize(size());
                for (const auto [from, to, weight] : edges.subspan(begin, end - begin)) {
                    if (std::max(from, to) >= vertex_count) throw std::out_of_range("an edge names a missing vertex");
                    if (from == to) continue;
                    visit(own[from >> band_bits_]++, Arc{from, to, weight});
                    visit(own[to >> band_bits_]++, Arc{to, from, weight});
                }
            });
        };
        for_each_arc([](std::size_t, const Arc&) {});
        std::size_t total = 0;
        for (std::size_t band = 0; band < size(); begins_[++band] = total) {
            for (auto& own : places) total += std::exchange(own[band], total);
        }
        arcs_ = std::make_unique_for_overwrite<Arc[]>(total);
        for_each_arc([&](std::size_t place, const Arc& arc) { arcs_[place] = arc; });
    }

    std::size_t size() const { return begins_.size() - 1; }
    std::size_t first_vertex(std::size_t band) const { return band << band_bits_; }
    std::span<Arc> arcs(std::size_t band) { return {arcs_.get() + begins_[band], arcs_.get() + begins_[band + 1]}; }

private:
    static constexpr unsigned kFewestBandBits = 6;
    static constexpr std::size_t kMostBands = 512;
    static constexpr std::size_t kLeastChunk = 1 << 14;

    unsigned band_bits_;
    std::vector<std::size_t> begins_;
    std::unique_ptr<Arc[]> arcs_;
};

/// Sorts the arcs of the vertices from `first` on, and moves one of each kind to the front. Returns their number.
std::size_t merge_arcs(std::span<Arc> arcs, std::size_t first, Graph::Repeats repeats,
                       std::span<std::uint64_t> degrees) {
    std::vector<std::size_t> begins(degrees.size() + 1);
    for (const Arc& arc : arcs) ++begins[arc.from - first];
    std::partial_sum(begins.begin(), begins.end(), begins.begin());
    std::vector<std::pair<std::uint32_t, float>> ends(arcs.size());
    for (const Arc& arc : arcs) ends[--begins[arc.from - first]] = {arc.to, arc.weight};

    std::size_t kept = 0;
    for (std::size_t i = 0; i < degrees.size(); ++i) {
        const auto own = std::span(ends).subspan(begins[i], begins[i + 1] - begins[i]);
        // Sorting by weight too makes sums independent of the order of the edges, and equal at both ends.
        std::sort(own.begin(), own.end());
        const std::size_t earlier = kept;
        for (const auto& [to, weight] : own) {
            if (kept == earlier || to != arcs[kept - 1].to) {
                arcs[kept++] = {static_cast<std::uint32_t>(first + i), to, weight};
            } else {
                float& merged = arcs[kept - 1].weight;
                merged = repeats == Graph::Repeats::sum ? merged + weight : std::max(merged, weight);
            }
        }
        degrees[i] = kept - earlier;
    }
    return kept;
}

}  // namespace

Graph Graph::from_edges(std::size_t vertex_count, std::span<const Edge> edges, Repeats repeats) {
    Bands bands(vertex_count, edges);
    Graph graph;
    graph.offsets.resize(vertex_count + 1);
    std::vector<std::size_t> kept(bands.size());
    parallel_for(bands.size(), [&](std::size_t band) {
        const std::size_t first = bands.first_vertex(band);
        const std::size_t end = std::min(bands.first_vertex(band + 1), vertex_count);
        kept[band] =
            merge_arcs(bands.arcs(band), first, repeats, std::span(graph.offsets).subspan(first + 1, end - first));
    });
    std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
    graph.targets.resize(graph.offsets.back());
    graph.weights.resize(graph.offsets.back());
    parallel_for(bands.size(), [&](std::size_t band) {
        std::uint64_t at = graph.offsets[bands.first_vertex(band)];
        for (const Arc& arc : bands.arcs(band).first(kept[band])) {
            graph.targets[at] = arc.to;
            graph.weights[at++] = arc.weight;
        }
    });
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
    constexpr std::size_t kChunk = 4096;
    std::vector<std::vector<Edge>> chunks(size() / kChunk + 1);
    parallel_chunks(size(), kChunk, [&](std::size_t begin, std::size_t end) {
        std::vector<Edge> found;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            if (groups[vertex] < 0) continue;
            const auto from = static_cast<std::uint32_t>(groups[vertex]);
            for (auto edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
                const std::int32_t to = groups[targets[edge]];
                if (to > groups[vertex]) found.push_back({from, static_cast<std::uint32_t>(to), weights[edge]});
            }
        }
        chunks[begin / kChunk] = std::move(found);
    });
    const std::int32_t last_group = size() == 0 ? -1 : std::max(std::ranges::max(groups.first(size())), -1);
    return from_edges(last_group + 1, concatenate(std::move(chunks)));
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
