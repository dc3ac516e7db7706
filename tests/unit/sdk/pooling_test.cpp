#include "magloom/pooling.hpp"

#include <numeric>

#include "magloom/artifacts/labels.hpp"
#include "magloom/nearest_pools.hpp"
#include "magloom/parallel.hpp"
#include "magloom/regrouping.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

namespace {

View view_of(std::size_t columns, std::vector<float> values, std::vector<float> weights) {
    View view{Matrix(weights.size(), columns), std::move(weights), {static_cast<float>(columns), 4}};
    view.means.values = std::move(values);
    return view;
}

/// Points of variance 1 about centres that lie `separation` apart. Row i belongs to centre i % `centres`.
View clouds(std::size_t rows, std::size_t columns, std::size_t centres, double separation, std::uint64_t seed) {
    View view = view_of(columns, {}, std::vector<float>(rows, 1));
    Random noise(seed);
    for (std::size_t row = 0; row < rows; ++row) {
        Random centre(derive_seed(columns, row % centres));
        for (std::size_t i = 0; i < columns; ++i)
            view.means.values.push_back(static_cast<float>(separation * centre.normal() + noise.normal()));
    }
    return view;
}

Members first_rows(std::size_t count) {
    Members rows(count);
    std::ranges::iota(rows, 0);
    return rows;
}

double exact_fit(std::span<const View> pieces, std::size_t piece, std::span<const View> pools, std::size_t pool) {
    double fit = 0;
    for (std::size_t kind = 0; kind < pieces.size(); ++kind) {
        const View& view = pieces[kind];
        if (!view.knows(piece)) continue;
        double distance = 0;
        for (std::size_t i = 0; i < view.means.columns; ++i)
            distance += std::pow(view.means(piece, i) - pools[kind].means(pool, i), 2);
        const double ratio =
            pools[kind].knows(pool) ? distance / (1 / view.weights[piece] + view.drift) : view.scatter.dimensions;
        fit -= view.say * (view.scatter.dimensions + view.scatter.tail) / 2 * std::log1p(ratio / view.scatter.tail);
    }
    return fit;
}

}  // namespace

TEST_CASE("a pool is the weighted mean of its known pieces, whether fitted at once or absorbed one by one") {
    const View pieces = view_of(2, {0, 8, 4, 0, Matrix::kMissing, Matrix::kMissing}, {3, 1, 0});
    View pools = pieces.pool(std::vector<Members>{{0, 1, 2}, {2}, {0}});
    CHECK(pools.weights == std::vector<float>{4, 0, 3});
    CHECK(pools.means.values == std::vector<float>{1, 6, 0, 0, 0, 8});
    pools.absorb(2, pieces.means.row(1), 1);
    CHECK(pools.residual(2, pools, 0).distance == 0);

    const Residual alone = pieces.residual(1, pools, 0).without(0.25F);
    CHECK(alone.distance == Approx(80));
    CHECK(alone.pool_variance == Approx(1.0 / 3));
}

TEST_CASE("reweighting takes an outlier's pull away") {
    const View pieces = view_of(1, {-1, 0, 1, -1, 0, 1, -1, 0, 1, 50}, std::vector<float>(10, 1));
    const std::vector<Members> all = {first_rows(10)};
    CHECK(pieces.pool(all).means(0, 0) == Approx(5));
    CHECK(pieces.pool(all, 2).means(0, 0) == Approx(0).margin(0.1));
}

TEST_CASE("the spread toward a point ignores other directions, and keeps to its limits") {
    const View pieces = view_of(2, {1, 70, -3, 20, 9, 9}, {2, 1, 0});
    const std::vector<float> centre = {0, 0};
    const std::vector<float> other = {5, 0};
    const Spread spread = spread_toward(pieces, first_rows(3), centre, other);
    CHECK(std::vector{spread.squares, spread.count, spread.weight} == std::vector<float>{11, 2, 3});
    CHECK(spread_toward(pieces, first_rows(3), centre, other, {.square = 4}).squares == 6);
    CHECK(spread_toward(pieces, first_rows(3), centre, other, {.pieces = 2}).squares == 2);
}

TEST_CASE("among few pools the nearest are exact, with the same bits on every vector target") {
    std::vector pools = {clouds(70, 11, 70, 2, 1), clouds(70, 1, 70, 2, 2)};
    std::vector pieces = {clouds(20, 11, 70, 2, 3), clouds(20, 1, 70, 2, 4)};
    pools[1].weights[3] = pieces[1].weights[5] = 0;
    pieces[0].say = 0.5F;
    pieces[1].drift = 2;
    const NearestPools index(pools, first_rows(70));
    std::vector<float> first_fits;
    test::for_each_vector_target([&] {
        std::vector<float> fits;
        std::vector<NearestPools::Match> matches(80);
        for (std::size_t piece = 0; piece < 20; ++piece) {
            const auto found = index.find(pieces, piece, matches);
            REQUIRE(found.size() == 70);
            CHECK(std::ranges::is_sorted(found, std::greater<>(), &NearestPools::Match::fit));
            for (const auto& [pool, fit] : found) {
                REQUIRE(fit == Approx(exact_fit(pieces, piece, pools, pool)).margin(0.05));
                fits.push_back(fit);
            }
        }
        if (first_fits.empty()) first_fits = fits;
        CHECK(fits == first_fits);
    });
}

TEST_CASE("among many pools a piece nearly always finds its own") {
    const std::size_t count = GENERATE(600, 5000);
    const std::vector pools = {clouds(count, 6, count, 20, 1)};
    const std::vector pieces = {clouds(300, 6, count, 20, 2)};
    const NearestPools index(pools, first_rows(count));
    std::array<NearestPools::Match, 1> match{};
    std::size_t found = 0;
    for (std::size_t piece = 0; piece < 300; ++piece)
        found += index.find(pieces, piece, match)[0].pool == piece ? 1 : 0;
    CHECK(found >= 294);
}

TEST_CASE("no pools, and very many equal ones, are searched") {
    const std::vector pools = {view_of(1, std::vector<float>(50'000), std::vector<float>(50'000, 1))};
    std::array<NearestPools::Match, 3> matches{};
    CHECK(NearestPools(pools, {}).find(pools, 0, matches).empty());
    CHECK(NearestPools(pools, first_rows(50'000)).find(pools, 7, matches).size() == 3);
}

TEST_CASE("two clouds are cut apart, and equal points in the middle") {
    Random random(GENERATE(1, 2, 3));
    const Halves halves = bisect(std::vector{clouds(1000, 8, 2, 5, random.next())}, first_rows(1000), random);
    for (const Members& half : halves) {
        CHECK(half.size() == 500);
        CHECK(std::ranges::all_of(half, [&](auto piece) { return piece % 2 == half[0] % 2; }));
    }
    CHECK(bisect(std::vector{view_of(1, {2, 2, 2}, {1, 1, 1})}, first_rows(3), random) == Halves{{{0}, {1, 2}}});
}

TEST_CASE("groups merge only with their nearest or along strong enough links") {
    const std::vector pools = {view_of(1, {0, 1, 50, 52, 200, 300}, std::vector<float>(6, 1))};
    const Graph links = Graph::from_edges(8, std::vector<Edge>{{3, 4}, {3, 6}, {0, 5}, {0, 7, 9}});
    std::vector<std::int32_t> groups = {0, 1, 2, 3, 4, 5, 4, Labels::kNone};
    merge_groups(groups, {.links = links, .least_link = 1, .pools = pools, .compared = first_rows(4), .neighbours = 1},
                 {[](std::uint32_t, std::uint32_t, float) { return 1.0; }, [](std::uint32_t, std::uint32_t) {}});
    CHECK(groups == std::vector<std::int32_t>{0, 0, 1, 1, 1, 2, 1, Labels::kNone});
}
