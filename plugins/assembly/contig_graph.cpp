#include "contig_graph.hpp"

#include <algorithm>

namespace magloom::assembly {

Graph contig_graph(const Assembly& assembly, Contact contact, std::size_t max_sharing) {
    const auto contig_count = static_cast<std::uint32_t>(assembly.contig_count());
    const Graph linked =
        Graph::gather(assembly.segment_count(), assembly.links.size(), [&](std::uint32_t link, auto& edges) {
            edges.push_back({assembly.links[link].from.segment(), assembly.links[link].to.segment()});
        });
    const Graph holds = assembly.contigs_and_segments();
    const auto holders = [&](std::uint32_t segment) { return holds.neighbours(contig_count + segment); };

    const auto add_neighbours = [&](std::uint32_t contig, std::vector<Edge>& found) {
        const auto first = static_cast<std::ptrdiff_t>(found.size());
        const auto path = assembly.path(contig);
        for (const auto vertex : holds.neighbours(contig)) {
            const std::uint32_t segment = vertex - contig_count;
            const bool at_end = segment == path.front().segment() || segment == path.back().segment();
            if (holders(segment).size() > max_sharing || (contact == Contact::ends && !at_end)) continue;
            for (const auto next : linked.neighbours(segment)) {
                if (holders(next).size() > max_sharing) continue;
                for (const auto holder : holders(next)) found.push_back({contig, holder});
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
