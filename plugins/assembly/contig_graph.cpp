#include "contig_graph.hpp"

#include <utility>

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

    edges.clear();
    std::vector<std::uint32_t> last_joined_to(contig_count, UINT32_MAX);
    for (std::uint32_t contig = 0; contig < contig_count; ++contig) {
        const auto path = assembly.path(contig);
        for (const auto segment : holds.neighbours(first_contig + contig)) {
            const bool at_end = segment == path.front().segment() || segment == path.back().segment();
            if (holds.degree(segment) > max_sharing || (contact == Contact::ends && !at_end)) continue;
            for (const auto next : linked.neighbours(segment)) {
                if (holds.degree(next) > max_sharing) continue;
                for (const auto holder : holds.neighbours(next)) {
                    const std::uint32_t other = holder - first_contig;
                    if (std::exchange(last_joined_to[other], contig) != contig) edges.push_back({contig, other});
                }
            }
        }
    }
    Graph graph = Graph::from_edges(contig_count, edges, Graph::Repeats::max);
    graph.name = "assembly graph";
    return graph;
}

}  // namespace magloom::assembly
