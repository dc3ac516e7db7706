#include "magloom/artifacts/graph.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "magloom/large_array.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// Edges are dealt out in at most so many chunks.
constexpr std::size_t kMostChunks = 512;

/// One end's copy of an edge.
struct Arc {
    std::uint32_t from;
    std::uint32_t to;
    float weight;
};

/// Both arcs of all edges, dealt into bands of consecutive vertices. A thread then finishes a band within its cache.
class Bands {
public:
    template <class Chunk>
    Bands(std::size_t vertex_count, const std::vector<Chunk>& chunks)
        : band_bits_(std::max<unsigned>(kFewestBandBits, std::bit_width(vertex_count / kMostBands))),
          begins_((vertex_count >> band_bits_) + 2) {
        // For each chunk of edges and each band: first the number of its arcs, and then where they go.
        std::vector<std::vector<std::size_t>> places(chunks.size());
        const auto for_each_arc = [&](auto visit) {
            parallel_for(chunks.size(), [&](std::size_t chunk) {
                std::vector<std::size_t>& own = places[chunk];
                own.resize(size());
                for (const auto [from, to, weight] : chunks[chunk]) {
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

Graph graph_of(Bands bands, std::size_t vertex_count, Graph::Repeats repeats) {
    Graph graph;
    graph.offsets = large_vector<std::uint64_t>(vertex_count + 1);
    std::vector<std::size_t> kept(bands.size());
    parallel_for(bands.size(), [&](std::size_t band) {
        const std::size_t first = bands.first_vertex(band);
        const std::size_t end = std::min(bands.first_vertex(band + 1), vertex_count);
        kept[band] =
            merge_arcs(bands.arcs(band), first, repeats, std::span(graph.offsets).subspan(first + 1, end - first));
    });
    std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
    graph.targets = large_vector<std::uint32_t>(graph.offsets.back());
    graph.weights = large_vector<float>(graph.offsets.back());
    parallel_for(bands.size(), [&](std::size_t band) {
        std::uint64_t at = graph.offsets[bands.first_vertex(band)];
        for (const Arc& arc : bands.arcs(band).first(kept[band])) {
            graph.targets[at] = arc.to;
            graph.weights[at++] = arc.weight;
        }
    });
    return graph;
}

}  // namespace

Graph Graph::from_edges(std::size_t vertex_count, std::span<const Edge> edges, Repeats repeats) {
    const std::size_t chunk_size = std::max<std::size_t>(1 << 13, edges.size() / kMostChunks + 1);
    std::vector<std::span<const Edge>> chunks;
    for (; !edges.empty(); edges = edges.subspan(chunks.back().size()))
        chunks.push_back(edges.first(std::min(chunk_size, edges.size())));
    return graph_of({vertex_count, chunks}, vertex_count, repeats);
}

Graph Graph::from_lists(std::size_t vertex_count, std::vector<std::vector<Edge>> lists, Repeats repeats) {
    Bands bands(vertex_count, lists);
    parallel_for(lists.size(), [&](std::size_t list) { lists[list] = std::vector<Edge>(); });
    return graph_of(std::move(bands), vertex_count, repeats);
}

Graph Graph::gather(std::size_t vertex_count, std::size_t source_count,
                    const std::function<void(std::uint32_t, std::vector<Edge>&)>& find, Repeats repeats) {
    std::vector<std::vector<Edge>> chunks(std::min({source_count, kMostChunks, std::size_t{16} * worker_count()}));
    parallel_for(chunks.size(), [&](std::size_t chunk) {
        std::vector<Edge> found;
        const std::size_t end = source_count * (chunk + 1) / chunks.size();
        for (std::size_t source = source_count * chunk / chunks.size(); source < end; ++source)
            find(static_cast<std::uint32_t>(source), found);
        chunks[chunk] = std::move(found);
    });
    return from_lists(vertex_count, std::move(chunks), repeats);
}

float Graph::weight_between(std::uint32_t from, std::uint32_t to) const {
    const auto others = neighbours(from);
    const auto found = std::ranges::lower_bound(others, to);
    return found != others.end() && *found == to ? neighbour_weights(from)[found - others.begin()] : 0;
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
    const std::int32_t last_group = size() == 0 ? -1 : std::max(std::ranges::max(groups.first(size())), -1);
    return gather(last_group + 1, size(), [&](std::uint32_t vertex, std::vector<Edge>& found) {
        if (groups[vertex] < 0) return;
        const auto from = static_cast<std::uint32_t>(groups[vertex]);
        for (auto edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
            const std::int32_t to = groups[targets[edge]];
            if (to > groups[vertex]) found.push_back({from, static_cast<std::uint32_t>(to), weights[edge]});
        }
    });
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
