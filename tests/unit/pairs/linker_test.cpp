#include "linker.hpp"

#include "magloom/random.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::pairs;

namespace {

const LinkRules kRules{3, 10, 0.95, {}};

MatePair pair_at(std::uint32_t first, std::uint32_t second, std::uint32_t library = 0) {
    return {{0, 1}, {first, second}, library, 0, 60};
}

bool links(std::vector<MatePair> pairs, const LinkRules& rules = kRules) {
    return link_contigs({2, {400, 3000, 0}, std::move(pairs)}, rules).edge_count() == 1;
}

}  // namespace

TEST_CASE("a link takes three pairs that are sure and similar enough") {
    CHECK_FALSE(links({pair_at(0, 0), pair_at(1, 1)}));
    CHECK(links({pair_at(0, 0), pair_at(1, 1), {{0, 1}, {2, 2}, 0, 50, 10}}));
    CHECK_FALSE(links({pair_at(0, 0), pair_at(1, 1), {{0, 1}, {2, 2}, 0, 51, 10}}));
    CHECK_FALSE(links({pair_at(0, 0), pair_at(1, 1), {{0, 1}, {2, 2}, 0, 50, 9}}));
}

TEST_CASE("the stretch is as long as the insert size of the pairs' own library") {
    const auto spread = [](std::uint32_t library) {
        return std::vector{pair_at(0, 0, library), pair_at(1, 1000, library), pair_at(2, 2000, library)};
    };
    CHECK_FALSE(links(spread(0)));
    CHECK(links(spread(1)));
    CHECK_FALSE(links(spread(2)));
    CHECK(links(spread(0), {3, 10, 0.95, 1001}));
    CHECK_FALSE(links(spread(0), {3, 10, 0.95, 1000}));
}

TEST_CASE("links equal those found by trying every stretch") {
    Random random(5);
    int linked = 0;
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<MatePair> pairs(random.below(12));
        for (MatePair& pair : pairs) pair = pair_at(random.below(2000), random.below(2000));
        bool expected = pairs.size() >= 3;
        for (const int side : {0, 1}) {
            std::size_t most = 0;
            for (const MatePair& start : pairs) {
                std::size_t held = 0;
                for (const MatePair& pair : pairs) held += pair.positions[side] - start.positions[side] < 400;
                most = std::max(most, held);
            }
            expected &= 2 * most >= pairs.size();
        }
        REQUIRE(links(pairs) == expected);
        linked += expected;
    }
    CHECK(linked > 20);
    CHECK(linked < 180);
}
