#include "draw.hpp"

#include <algorithm>

#include "support/catch.hpp"

using namespace magloom;
using sample::draw;

TEST_CASE("only rows in a group are drawn, and no more than there are") {
    Labels among(100);
    for (std::size_t row = 0; row < 100; row += 2) among.groups[row] = static_cast<int>(row % 3);
    const std::size_t count = GENERATE(0, 1, 20, 50, 80);
    const Labels drawn = draw(among, count, std::vector(100, 1U), 0, 1);
    CHECK(std::ranges::count(drawn.groups, 0) == std::min<std::ptrdiff_t>(count, 50));
    for (std::size_t row = 1; row < 100; row += 2) CHECK(drawn.groups[row] == Labels::kNone);
    CHECK(draw(Labels(), count, {}, 0, 1).size() == 0);
}

TEST_CASE("chances follow the power of the length") {
    Labels among(2);
    among.groups = {0, 0};
    const std::vector<std::uint32_t> lengths{1000, 2000};
    const auto [bias, expected] = GENERATE(table<double, double>({{0, 0.5}, {1, 2.0 / 3}, {3, 8.0 / 9}}));
    double longer = 0;
    for (std::uint64_t seed = 0; seed < 4000; ++seed) longer += draw(among, 1, lengths, bias, seed).groups[1] == 0;
    CHECK(longer / 4000 == Approx(expected).margin(0.025));
}

TEST_CASE("deep genomes are thinned, and what is left stands for as many bases") {
    // Half of each genome's reads are drawn, so the sample covers them 5, 20 and 5,000 times.
    const std::vector<float> depths{10, 40, 10'000}, kept{1, 0.4, 0.2};
    Labels among(30'000);
    std::ranges::fill(among.groups, 0);
    const std::vector lengths(among.size(), 1000U);
    Matrix depth(among.size(), 1);
    for (std::size_t row = 0; row < among.size(); ++row) depth(row, 0) = depths[row % 3];
    Labels drawn = draw(among, 15'000, lengths, 0, 1);
    Matrix bases = sample::bases_represented(among, drawn, lengths);
    sample::thin(drawn, bases, lengths, depth, 8, 2);
    REQUIRE(bases.finite_rows() == drawn.members()[0]);
    std::vector<double> reads(3), represented(3);
    for (const std::uint32_t row : bases.finite_rows()) {
        reads[row % 3] += 1;
        represented[row % 3] += bases(row, 0);
    }
    for (std::size_t genome = 0; genome < 3; ++genome) {
        CHECK(reads[genome] == Approx(5000 * kept[genome]).epsilon(0.1));
        CHECK(represented[genome] == Approx(1e7).epsilon(0.1));
    }
}
