#include <map>
#include <numeric>

#include "magloom/artifacts/graph.hpp"
#include "magloom/bin_summary.hpp"
#include "magloom/large_array.hpp"
#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using Numbers = std::vector<std::uint32_t>;

TEST_CASE("a graph equals a map of its edges") {
    Random random(1);
    const auto [vertices, count] = GENERATE(table<unsigned, int>({{30, 500}, {127, 20'000}}));
    std::vector<Edge> edges;
    std::map<std::pair<unsigned, unsigned>, float> expected;
    for (int i = 0; i < count; ++i) {
        const Edge edge{static_cast<unsigned>(random.below(vertices)), static_cast<unsigned>(random.below(vertices)),
                        static_cast<float>(random.below(9))};
        edges.push_back(edge);
        if (edge.from != edge.to)
            expected[{edge.from, edge.to}] += edge.weight, expected[{edge.to, edge.from}] += edge.weight;
    }
    const Graph graph = Graph::from_edges(vertices + 1, edges);
    std::map<std::pair<unsigned, unsigned>, float> found;
    for (unsigned from = 0; from < graph.size(); ++from) {
        CHECK(std::ranges::is_sorted(graph.neighbours(from)));
        for (std::size_t i = 0; i < graph.degree(from); ++i)
            found[{from, graph.neighbours(from)[i]}] = graph.neighbour_weights(from)[i];
    }
    CHECK(found == expected);
    CHECK(2 * graph.edge_count() == expected.size());
    for (const auto& [ends, weight] : expected) REQUIRE(graph.weight_between(ends.first, ends.second) == weight);
    CHECK(graph.weight_between(0, vertices) == 0);

    with_threads(GENERATE(1, 5), [&, vertices = vertices] {
        const Graph gathered = Graph::gather(vertices + 1, edges.size(),
                                             [&](std::uint32_t edge, auto& list) { list.push_back(edges[edge]); });
        CHECK(gathered.offsets == graph.offsets);
        CHECK(gathered.targets == graph.targets);
        CHECK(gathered.weights == graph.weights);
    });
}

TEST_CASE("a large vector holds its fill, however it lies among the pages") {
    const std::size_t size = GENERATE(0, 1000, 1'500'001);
    CHECK(large_vector<float>(size, 7) == std::vector<float>(size, 7));
}

TEST_CASE("a subgraph keeps the edges among its vertices") {
    const std::vector<Edge> edges{{0, 1, 1}, {1, 3, 2}, {3, 1, 5}, {2, 3, 1}};
    const Graph part = Graph::from_edges(4, edges, Graph::Repeats::max).select(Numbers{1, 3});
    CHECK(part.targets == Numbers{1, 0});
    CHECK(part.weights == std::vector<float>{5, 5});
}

TEST_CASE("stitched labels keep the pieces' groups apart, and their reasons") {
    Labels first(2);
    first.groups = {1, Labels::kNone};
    const auto noise = first.reason_code("noise");
    first.reasons[1] = noise;
    Labels second(1);
    second.groups = {0};
    const Numbers first_rows{0, 3};
    const Numbers second_rows{2};
    Labels whole = Labels::stitch(4, std::vector<Piece<Labels>>{{first_rows, &first}, {second_rows, &second}});
    CHECK(whole.groups == std::vector{1, -1, 2, -1});
    CHECK(whole.reason(3) == "noise");
    whole.names = {"empty", "a", "b"};
    whole.drop_empty_groups();
    CHECK(whole.groups == std::vector{0, -1, 1, -1});
    CHECK(whole.name_of(2) == "b");
}

TEST_CASE("a bin's summary matches a worked example") {
    Items items;
    items.lengths = {100, 200, 300, 400, 50};
    items.gc = {0.5F, 0.5F, 0.5F, 0.25F, 1};
    Labels bins(5);
    bins.groups = {0, 0, 0, 0, Labels::kNone};
    Matrix depth(5, 1);
    depth.values = {100, 10, 10, 5, 0};
    const BinSummary of_reads = summarize_bins(items, bins, &depth).at(0);
    CHECK(of_reads.n50 == 300);
    CHECK(of_reads.gc == Approx(0.4));
    CHECK(of_reads.depth == 10);
    CHECK(of_reads.genome_size == 100);
    items.assembled = true;
    const BinSummary of_contigs = summarize_bins(items, bins, &depth).at(0);
    CHECK(of_contigs.depth == 17);
    CHECK(of_contigs.genome_size == 1000);
}

TEST_CASE("joined tables keep every string, empty ones too") {
    StringTable first, none, second;
    for (const char* text : {"ab", ""}) first.push_back(text);
    for (const char* text : {"", "cde"}) second.push_back(text);
    const StringTable whole = StringTable::join({&first, &none, &second});
    REQUIRE(whole.size() == 4);
    CHECK(std::vector{whole[0], whole[1], whole[2], whole[3]} == std::vector<std::string_view>{"ab", "", "", "cde"});
}

TEST_CASE("a name index finds the first of equal names, also as it grows") {
    StringTable names;
    NameIndex index(names);
    for (std::uint32_t row = 0; row < 300; ++row) {
        names.push_back(std::to_string(row % 200));
        index.add(row);
    }
    CHECK(index.distinct_count() == 200);
    CHECK(index.find("42") == 42);
    CHECK_FALSE(index.find("200"));
}
