#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/testing.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

TEST_CASE("small bins are dropped, and the others keep their names") {
    Labels bins(6);
    bins.groups = {0, 1, 1, Labels::kNone, 2, 2};
    bins.names = {"a", "b", "c"};
    StageHarness stage(test::plugin_file("assign"), "drop-small");
    const auto& kept = stage.input("bins", bins).set("min_size", 2).run().output<Labels>("bins");
    CHECK(kept.groups == std::vector{-1, 0, 0, -1, 1, 1});
    CHECK(kept.names == std::vector<std::string>{"b", "c"});
    CHECK(kept.reason(0) == "bin too small");
}

TEST_CASE("excluded and doubtful items stay unbinned, each with its reason") {
    Matrix points(3, 1), means(2, 1);
    points.values = {9, 0.1F, 9};
    means.values = {-9, 9};
    Labels among(3);
    among.groups = {0, 0, Labels::kNone};
    const auto too_short = among.reason_code("too short");
    among.reasons[2] = too_short;
    StageHarness stage(test::plugin_file("assign"), "likeliest");
    stage.input("points", points).input("means", means).input("among", among).set("min_confidence", 0.9);

    SECTION("with whole models") {
        const auto& bins = stage.input("variances", Matrix(2, 1, 1)).run().output<Labels>("bins");
        CHECK(bins.groups == std::vector{1, -1, -1});
        CHECK(bins.reason(1) == "low confidence");
        CHECK(bins.reason(2) == "too short");
    }
    SECTION("models of another shape are refused") {
        CHECK_THROWS_AS(stage.input("variances", Matrix(2, 3, 1)).run(), UsageError);
    }
}
