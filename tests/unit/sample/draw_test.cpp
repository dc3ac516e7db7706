#include "draw.hpp"

#include <algorithm>

#include "support/catch.hpp"

using namespace magloom;
using sample::draw;

TEST_CASE("only rows in a group are drawn, and no more than there are") {
    Labels among(100);
    for (std::size_t row = 0; row < 100; row += 2) among.groups[row] = static_cast<int>(row % 3);
    const std::size_t count = GENERATE(0, 1, 20, 50, 80);
    const Labels drawn = draw(among, count, {}, 0, 1);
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
