#include "magloom/agglomerate.hpp"

#include <atomic>
#include <numeric>

#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
#include "support/catch.hpp"

using namespace magloom;

namespace {

double worth(double weight, double first_size, double second_size) {
    return weight / (first_size * second_size) - 0.08;
}

/// Looks at every pair of clusters before every merge.
std::vector<std::uint32_t> slow_agglomerate(std::size_t count, const std::vector<Edge>& edges) {
    std::vector<std::uint32_t> clusters(count);
    std::ranges::iota(clusters, 0);
    for (;;) {
        double best = 0;
        std::pair<std::uint32_t, std::uint32_t> best_pair;
        for (const Edge& candidate : edges) {
            const auto pair = std::minmax(clusters[candidate.from], clusters[candidate.to]);
            if (pair.first == pair.second) continue;
            double weight = 0;
            for (const Edge& edge : edges)
                weight += std::minmax(clusters[edge.from], clusters[edge.to]) == pair ? edge.weight : 0;
            const double gain =
                worth(weight, std::ranges::count(clusters, pair.first), std::ranges::count(clusters, pair.second));
            if (gain > best) best = gain, best_pair = pair;
        }
        if (best == 0) return clusters;
        std::ranges::replace(clusters, best_pair.second, best_pair.first);
    }
}

}  // namespace

// A merged cluster's gain never exceeds that of both its parts here, so the order of the merges does not matter.
TEST_CASE("agglomeration equals a search of all pairs") {
    constexpr std::uint32_t kCount = 30;
    Random random(GENERATE(1, 2, 3));
    std::vector<Edge> edges(70);
    for (Edge& edge : edges) {
        edge.from = random.below(kCount);
        edge.to = (edge.from + 1 + random.below(kCount - 1)) % kCount;
        edge.weight = static_cast<float>(random.uniform());
    }
    std::vector<double> sizes(kCount, 1);
    const auto found =
        agglomerate(Graph::from_edges(kCount, edges),
                    {[&](std::uint32_t first, std::uint32_t second, float weight) {
                         return worth(weight, sizes[first], sizes[second]);
                     },
                     [&](std::uint32_t kept, std::uint32_t absorbed) { sizes[kept] += sizes[absorbed]; }});

    const auto expected = slow_agglomerate(kCount, edges);
    for (std::uint32_t i = 0; i < kCount; ++i) {
        CHECK(sizes[found[i]] == std::ranges::count(expected, expected[i]));
        CHECK(found[i] == found[expected[i]]);
    }
}

TEST_CASE("a long chain of equal gains ends as one cluster, with the same name at any thread count") {
    constexpr std::uint32_t kCount = 20'000;
    std::vector<Edge> chain;
    for (std::uint32_t i = 1; i < kCount; ++i) chain.push_back({i - 1, i});
    const auto clusters = [&](unsigned threads) {
        std::vector<std::uint32_t> found;
        with_threads(threads, [&] {
            found = agglomerate(Graph::from_edges(kCount, chain),
                                {[](std::uint32_t, std::uint32_t, float weight) { return weight; },
                                 [](std::uint32_t, std::uint32_t) {}});
        });
        return found;
    };
    CHECK(clusters(4) == std::vector(kCount, clusters(1)[0]));
}

TEST_CASE("a hub takes its leaves without appraising them all for each, and stops when it is full") {
    constexpr std::uint32_t kLeaves = 3500;
    std::vector<Edge> star;
    for (std::uint32_t leaf = 1; leaf <= kLeaves; ++leaf) star.push_back({0, leaf, static_cast<float>(leaf)});
    std::atomic<std::size_t> appraisals = 0;
    std::size_t taken = 0;
    const auto found =
        agglomerate(Graph::from_edges(kLeaves + 1, star), {[&](std::uint32_t, std::uint32_t, float weight) {
                                                               ++appraisals;
                                                               return taken < 2000 ? weight : 0;
                                                           },
                                                           [&](std::uint32_t, std::uint32_t) { ++taken; }});
    CHECK(appraisals < 32 * kLeaves);
    CHECK(std::ranges::count(std::span(found).last(2000), found[0]) == 2000);
    CHECK(std::ranges::count(found, found[0]) == 2001);
}
