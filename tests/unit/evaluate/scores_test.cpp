#include "scores.hpp"

#include "magloom/random.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::evaluate;

TEST_CASE("a worked example") {
    const Scores scores = score(std::vector<Placement>{{0, 0, 90}, {0, 0, 5}, {0, 1, 5}, {1, 1, 50}, {-1, 1, 50}});
    CHECK(scores.by_sequence.precision == Approx(75));
    CHECK(scores.by_sequence.recall == Approx(60));
    CHECK(scores.by_sequence.f1 == Approx(200.0 / 3));
    CHECK(scores.by_sequence.binned == Approx(80));
    const Metrics by_base = scores.by_base.value_or(Metrics{});
    CHECK(by_base.precision == Approx(100 * 145.0 / 150));
    CHECK(by_base.recall == Approx(72.5));
    REQUIRE(scores.bins.size() == 2);
    CHECK(scores.bins[0].purity == Approx(95));
    CHECK(scores.bins[1].completeness == Approx(100 * 50.0 / 105));
    CHECK(scores.recovered == 1);
}

TEST_CASE("ARI equals a count over all pairs, and a base counts as a sequence of length 1") {
    Random random(GENERATE(1, 2, 3));
    std::vector<Placement> sequences;
    std::vector<Placement> bases;
    for (int i = 0; i < 30; ++i) {
        const auto genome = static_cast<std::int32_t>(random.below(3));
        const auto bin = static_cast<std::int32_t>(genome + random.below(2));
        sequences.push_back({bin, genome, static_cast<std::uint32_t>(1 + random.below(5))});
        bases.insert(bases.end(), sequences.back().length, {bin, genome, 1});
    }
    double agree[2][2] = {};
    for (std::size_t i = 0; i < bases.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) ++agree[bases[i].bin == bases[j].bin][bases[i].genome == bases[j].genome];
    }
    const auto [neither, genome_only] = agree[0];
    const auto [bin_only, both] = agree[1];
    const double expected = 200 * (both * neither - bin_only * genome_only) /
                            ((both + bin_only) * (bin_only + neither) + (both + genome_only) * (genome_only + neither));
    CHECK(score(bases).by_sequence.ari == Approx(expected));
    CHECK(score(sequences).by_base.value_or(Metrics{}).ari == Approx(expected));
}

TEST_CASE("degenerate binnings have finite scores") {
    CHECK(score(std::vector<Placement>{{-1, 0, 5}}).by_sequence.f1 == 0);
    const Scores single = score(std::vector<Placement>{{0, 0, 5}, {0, 0, 0}});
    CHECK(single.by_sequence.ari == 100);
    CHECK_FALSE(single.by_base);
    CHECK(single.recovered == 1);
}
