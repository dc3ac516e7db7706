#include "ambiguous.hpp"

#include "support/catch.hpp"
#include "support/random_graph.hpp"

using namespace magloom;
using namespace magloom::cleaner;

namespace {
bool is_ambiguous_by_search(const Graph& graph, const std::vector<std::int32_t>& labels, std::uint32_t start,
                            std::uint32_t reach) {
    std::vector<bool> seen(graph.size());
    seen[start] = true;
    std::vector<std::uint32_t> level = {start};
    for (std::uint32_t distance = 1; distance <= reach && !level.empty(); ++distance) {
        bool found = false;
        for (const auto vertex : std::exchange(level, {})) {
            for (const auto next : graph.neighbours(vertex)) {
                if (seen[next]) continue;
                seen[next] = true;
                level.push_back(next);
                found |= labels[next] >= 0;
                if (labels[next] >= 0 && labels[next] != labels[start]) return true;
            }
        }
        if (found) break;
    }
    return false;
}
}  // namespace

TEST_CASE("the cleaner equals a search from every labelled vertex") {
    const std::uint32_t reach = GENERATE(1U, 3U, UINT32_MAX);
    Random random(reach);
    std::size_t removed = 0;
    for (int trial = 0; trial < 500; ++trial) {
        const std::size_t size = 2 + random.below(60);
        const Graph graph = test::random_graph(random, size, random.below(2 * size));
        const auto labels = test::random_labels(random, size, 3, 1 + random.below(8));
        std::vector<std::uint32_t> expected;
        for (std::uint32_t vertex = 0; vertex < size; ++vertex) {
            if (labels[vertex] >= 0 && is_ambiguous_by_search(graph, labels, vertex, reach)) expected.push_back(vertex);
        }
        REQUIRE(find_ambiguous(graph, labels, reach) == expected);
        removed += expected.size();
    }
    CHECK(removed > 500);
}

TEST_CASE("only edges between two bins are dropped") {
    const Graph path = Graph::from_edges(4, std::vector<Edge>{{0, 1}, {1, 2}, {2, 3}});
    CHECK(without_conflicts(path, std::vector{0, 0, 1, -1}).targets == std::vector<std::uint32_t>{1, 0, 3, 2});
}
