#include "links.hpp"

#include "junctions.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::contigs;

namespace {

Strand plus(std::uint32_t segment) { return Strand::of(segment, false); }

Assembly assembly_of(std::size_t segments, std::vector<Link> links, const std::vector<std::vector<Strand>>& paths) {
    Assembly assembly;
    for (std::size_t segment = 0; segment < segments; ++segment)
        assembly.segment_names.push_back(std::to_string(segment));
    assembly.links = std::move(links);
    for (const auto& path : paths) {
        assembly.path_steps.append_range(path);
        assembly.path_offsets.push_back(assembly.path_steps.size());
    }
    return assembly;
}

std::vector<std::uint32_t> neighbours(const Graph& graph, std::size_t vertex) {
    return {graph.neighbours(vertex).begin(), graph.neighbours(vertex).end()};
}

}  // namespace

TEST_CASE("contigs that only pass through one repeat are not joined") {
    const auto assembly =
        assembly_of(5, {{plus(0), plus(2)}, {plus(1), plus(2)}, {plus(2), plus(3)}, {plus(2), plus(4)}},
                    {{plus(0), plus(2), plus(3)}, {plus(1), plus(2), plus(4)}, {plus(2)}});
    const Graph graph = junction_graph(assembly);
    CHECK(neighbours(graph, 2) == std::vector<std::uint32_t>{0, 1});
    CHECK(graph.neighbour_weights(2)[0] == 0.5F);
    CHECK(neighbours(graph, 0) == std::vector<std::uint32_t>{2});
}

TEST_CASE("a junction is followed through segments of no contig, on the right strand") {
    const auto assembly = assembly_of(4, {{plus(0), plus(1)}, {plus(1), plus(2).flipped()}, {plus(3), plus(1)}},
                                      {{plus(0)}, {plus(2)}, {plus(3)}});
    const Graph graph = junction_graph(assembly);
    CHECK(neighbours(graph, 0) == std::vector<std::uint32_t>{1});
    CHECK(neighbours(graph, 1) == std::vector<std::uint32_t>{0, 2});
}

TEST_CASE("sources are united, and a hub keeps only its strong links") {
    const std::vector<std::uint32_t> lengths(100, 1000);
    std::vector<Edge> star = {{0, 1, 9}, {0, 2, 5}};
    for (std::uint32_t leaf = 3; leaf < lengths.size(); ++leaf) star.push_back({0, leaf, 1});
    const Graph first = Graph::from_edges(lengths.size(), star);
    const Graph second = Graph::from_edges(lengths.size(), std::vector<Edge>{{0, 1}, {5, 6}});
    const Links links = combine_links({lengths, {}}, std::vector{&first, &second});
    CHECK(neighbours(links.graph, 0) == std::vector<std::uint32_t>{1, 2});
    CHECK(links.graph.edge_count() == 3);
    CHECK(links.classes[0] != links.classes[1]);
    for (std::size_t entry = 0; entry < links.reverse.size(); ++entry) {
        CHECK(links.reverse[links.reverse[entry]] == entry);
        CHECK(links.classes[links.reverse[entry]] == links.classes[entry]);
    }
}
