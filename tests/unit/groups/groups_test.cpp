#include <algorithm>
#include <cmath>

#include "cut.hpp"
#include "magloom/random.hpp"
#include "pool.hpp"
#include "spread.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::groups;

namespace {

Labels labels_of(std::vector<std::int32_t> groups) {
    Labels labels;
    labels.groups = std::move(groups);
    return labels;
}

Items reads_of(std::size_t count, std::uint32_t length) {
    Items reads;
    reads.lengths.assign(count, length);
    return reads;
}

}  // namespace

TEST_CASE("groups grow to their size, but not across a slight edge") {
    const std::vector<Edge> edges{{0, 1, 9}, {1, 2, 6}, {2, 3, 9}, {3, 4, 1}, {4, 5, 9}};
    const Graph graph = Graph::from_edges(7, edges);
    const std::vector<float> sizes(7, 1);
    CHECK(cut_graph(graph, sizes, 2) == std::vector<std::int32_t>{0, 0, 1, 1, 2, 2, 3});
    CHECK(cut_graph(graph, sizes, 10) == std::vector<std::int32_t>{0, 0, 0, 0, 1, 1, 2});
    // Slivers follow any edge.
    CHECK(cut_graph(graph, sizes, 100) == std::vector<std::int32_t>{0, 0, 0, 0, 0, 0, 1});
}

TEST_CASE("settling equals moving one vertex after another, also at a hub") {
    constexpr std::uint32_t kVertices = 2500;
    Random random(1);
    std::vector<Edge> edges;
    std::vector<std::int32_t> groups;
    for (std::uint32_t vertex = 0; vertex < kVertices; ++vertex) {
        groups.push_back(static_cast<std::int32_t>(random.below(60)));
        for (const std::uint64_t other : {random.below(kVertices), random.below(kVertices), random.below(3)})
            edges.push_back({vertex, static_cast<std::uint32_t>(other), static_cast<float>(random.uniform())});
    }
    const Graph graph = Graph::from_edges(kVertices, edges);
    std::vector<std::int32_t> expected = groups;
    for (std::uint32_t vertex = 0; vertex < kVertices; ++vertex) {
        std::vector<float> sums(60);
        for (std::size_t i = 0; i < graph.degree(vertex); ++i)
            sums[expected[graph.neighbours(vertex)[i]]] += graph.neighbour_weights(vertex)[i];
        expected[vertex] = std::ranges::max_element(sums) - sums.begin();
    }
    settle(graph, groups);
    CHECK(groups == expected);
}

TEST_CASE("only the longest are kept of very many lone reads, even if their lengths are equal") {
    Items reads = reads_of(100'000, 1500);
    const Graph none = Graph::from_edges(reads.size(), {});
    const auto kept = [&](std::optional<std::uint32_t> least_length, std::ptrdiff_t first, std::ptrdiff_t end) {
        const auto worth = worth_binning(reads, none, least_length);
        return std::count(worth.begin() + first, worth.begin() + end, true);
    };
    CHECK(kept({}, 0, 100'000) == 40'000 + 7500);
    CHECK(kept({}, 0, 50'000) == Approx(47'500 / 2).epsilon(0.02));
    CHECK(kept(1500, 0, 100'000) == 100'000);
    std::fill_n(reads.lengths.begin(), 70'000, 2000);
    CHECK(kept({}, 70'000, 100'000) == 0);
    std::fill_n(reads.lengths.begin(), 70'000, 500);
    CHECK(kept({}, 0, 100'000) == 30'000);
}

TEST_CASE("a group's length is the genome that it covers, and its depth is shared among the samples") {
    Items reads = reads_of(20, 1000);
    reads.sample_names = {"a", "b"};
    for (std::size_t read = 0; read < reads.size(); ++read) reads.samples.push_back(read < 5 ? 0 : 1);
    Matrix depth(20, 1, 9);
    depth(0, 0) = 999;  // In a repeat: it counts as 1.5 times the median, plus 2.
    const Pooled pooled = pool_groups(reads, depth, labels_of(std::vector<std::int32_t>(20, 0)));
    CHECK(pooled.items.lengths == std::vector<std::uint32_t>{1901});
    const double total = (19 * 9 + 15.5) / 20;
    CHECK(pooled.depth(0, 0) == Approx(total / 4));
    CHECK(pooled.depth(0, 1) == Approx(total * 3 / 4));
    CHECK(pooled.delegates.members().at(0).size() == 10);
}

TEST_CASE("a group of very many reads loses nothing to rounding") {
    constexpr std::size_t kReads = 200'000;
    const Pooled pooled =
        pool_groups(reads_of(kReads, 3300), Matrix(kReads, 1, 999), labels_of(std::vector<std::int32_t>(kReads, 0)));
    CHECK(pooled.items.lengths[0] == Approx(660'000).margin(1));
    CHECK(pooled.depth(0, 0) == Approx(999));
}

TEST_CASE("neighbours attract, a repeat hardly does, and homologs repel") {
    const std::vector<Edge> overlaps{{0, 1, 8000}, {0, 2, 100}, {0, 3, 1000}};
    const std::vector<Edge> homologs{{0, 3, 5000}};
    const Graph related = Graph::from_edges(4, homologs);
    const Graph links = link_groups(Graph::from_edges(4, overlaps), &related, labels_of({0, 1, 2, 3}));
    REQUIRE(links.degree(0) == 3);
    CHECK(links.weights[0] > 7);
    CHECK(links.weights[1] == Approx(0).margin(0.1));
    CHECK(links.weights[2] < -3);
}

TEST_CASE("reads take their groups' bins, unless they are torn or junk") {
    // Reads 0-2 and 3-5 overlap within two groups. Read 6 lies between them, 7 is like them, and 8 is like no other.
    const std::vector<Edge> edges{{0, 1, 9}, {1, 2, 9}, {3, 4, 9}, {4, 5, 9}, {6, 0, 1}, {6, 3, 1}};
    Labels group_bins = labels_of({0, 1, 1, 2});
    group_bins.confidence = {1, 1, 0.8F, 1};
    const Labels bins = spread_bins(reads_of(9, 1000), Graph::from_edges(9, edges),
                                    labels_of({0, 0, 0, 1, 1, 1, 0, 2, 3}), group_bins, 0.7F);
    CHECK(bins.groups == std::vector<std::int32_t>{0, 0, 0, 1, 1, 1, -1, 1, -1});
    CHECK(bins.confidence[1] > 0.99);
    CHECK(bins.confidence[7] == Approx(0.725).margin(0.001));  // Odds of 4, to the power of 0.7.
    CHECK(bins.reason(6) == "fits several bins");
    CHECK(bins.reason(7) == "composition alone");
    CHECK(bins.reason(8) == "like other reads that overlap nothing");
}
