#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/testing.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

TEST_CASE("against reluctance a label fills a pocket, and fades along a chain") {
    // Item 1 lies between two items of the bin, and 3 to 5 trail off from it.
    const Graph graph = Graph::from_edges(6, std::vector<Edge>{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}});
    Labels start(6);
    start.groups[0] = start.groups[2] = 0;
    StageHarness test(test::plugin_file("propagator"), "multi-view");
    test.input("views", graph).input("bins", start).input("reluctance", Matrix(6, 1, 0.25F));
    const double least = GENERATE(0.0, 0.7);
    const Labels bins = test.set("min_confidence", least).run().output<Labels>("bins");

    // The shares of 3, 4 and 5 solve 2.25 a = 1 + b, 2.25 b = a + c and 1.25 c = b.
    CHECK(bins.groups ==
          std::vector<std::int32_t>{0, 0, 0, least == 0 ? 0 : Labels::kNone, Labels::kNone, Labels::kNone});
    CHECK(bins.confidence[1] == Approx(2 / 2.25));
    if (least == 0) CHECK(bins.confidence[3] == Approx(116.0 / 181));
    CHECK(bins.reason(4) == "too far from a bin");
    CHECK(test.output<Graph>("graph").targets == graph.targets);
}
