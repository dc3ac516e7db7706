#include "contig_graph.hpp"

#include <algorithm>
#include <utility>

#include "magloom/concatenate.hpp"
#include "magloom/parallel.hpp"

namespace magloom::assembly {

Graph contig_graph(const Assembly& assembly, Contact contact, std::size_t max_sharing) {
    // Segments and contigs are vertices of one graph, contigs last, so that both relations are looked up the same way.
    const auto first_contig = static_cast<std::uint32_t>(assembly.segment_count());
    const auto contig_count = static_cast<std::uint32_t>(assembly.contig_count());
    std::vector<Edge> edges;
    for (const Link& link : assembly.links) edges.push_back({link.from.segment(), link.to.segment()});
    const Graph linked = Graph::from_edges(first_contig, edges);
    edges.clear();
    for (std::uint32_t contig = 0; contig < contig_count; ++contig) {
        for (const Strand step : assembly.path(contig)) edges.push_back({step.segment(), first_contig + contig});
    }
    const Graph holds = Graph::from_edges(first_contig + contig_count, edges);

    const auto add_neighbours = [&](std::uint32_t contig, std::vector<Edge>& found) {
        const auto first = static_cast<std::ptrdiff_t>(found.size());
        const auto path = assembly.path(contig);
        for (const auto segment : holds.neighbours(first_contig + contig)) {
            const bool at_end = segment == path.front().segment() || segment == path.back().segment();
            if (holds.degree(segment) > max_sharing || (contact == Contact::ends && !at_end)) continue;
            for (const auto next : linked.neighbours(segment)) {
                if (holds.degree(next) > max_sharing) continue;
                for (const auto holder : holds.neighbours(next)) found.push_back({contig, holder - first_contig});
            }
        }
        std::ranges::sort(found.begin() + first, found.end(), {}, &Edge::to);
        const auto same_target = [](const Edge& one, const Edge& other) { return one.to == other.to; };
        found.erase(std::unique(found.begin() + first, found.end(), same_target), found.end());
    };
    constexpr std::size_t kChunk = 4096;
    std::vector<std::vector<Edge>> chunks(contig_count / kChunk + 1);
    parallel_chunks(contig_count, kChunk, [&](std::size_t begin, std::size_t end) {
        std::vector<Edge> found;
        for (auto contig = static_cast<std::uint32_t>(begin); contig < end; ++contig) add_neighbours(contig, found);
        chunks[begin / kChunk] = std::move(found);
    });
    edges = concatenate(std::move(chunks));
    Graph graph = Graph::from_edges(contig_count, edges, Graph::Repeats::max);
    graph.name = "assembly graph";
    return graph;
}

}  // namespace magloom::assembly
