#include "contig_graph.hpp"

#include <algorithm>

namespace magloom::assembly {

Graph contig_graph(const Assembly& assembly, Contact contact, std::size_t max_sharing) {
    // Segments and contigs are vertices of one graph, contigs last, so that both relations are looked up the same way.
    const auto first_contig = static_cast<std::uint32_t>(assembly.segment_count());
    const auto contig_count = static_cast<std::uint32_t>(assembly.contig_count());
    const Graph linked = Graph::gather(first_contig, assembly.links.size(), [&](std::uint32_t link, auto& edges) {
        edges.push_back({assembly.links[link].from.segment(), assembly.links[link].to.segment()});
    });
    const Graph holds =
        Graph::gather(first_contig + contig_count, contig_count, [&](std::uint32_t contig, auto& edges) {
            for (const Strand step : assembly.path(contig)) edges.push_back({step.segment(), first_contig + contig});
        });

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
    Graph graph = Graph::gather(contig_count, contig_count, add_neighbours, Graph::Repeats::max);
    graph.name = "assembly graph";
    return graph;
}

}  // namespace magloom::assembly
