#include <algorithm>
#include <cmath>
#include <numeric>

#include "affinities.hpp"
#include "embed.hpp"
#include "gradient.hpp"
#include "magloom/parallel.hpp"
#include "principal_axes.hpp"
#include "support/blobs.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::tsne;
using test::blobs;
using test::squared_distance;

namespace {

Matrix sorted_by_first_column(const Matrix& points) {
    std::vector<std::uint32_t> order(points.rows);
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](auto row) { return points(row, 0); });
    return points.select(order);
}

Matrix quick_embed(const Matrix& points) {
    return embed(points, {.early_iterations = 50, .iterations = 150}, [] {});
}

/// Equation 5 of van der Maaten and Hinton (2008), without its factor of 4.
std::vector<Point> exact_gradient(const Graph& graph, const std::vector<Point>& map) {
    const auto kernel = [&](std::size_t i, std::size_t j) {
        const float across = map[i].x - map[j].x, up = map[i].y - map[j].y;
        return i == j ? 0 : 1 / (1 + across * across + up * up);
    };
    double total = 0;
    for (std::size_t i = 0; i < map.size(); ++i) {
        for (std::size_t j = 0; j < map.size(); ++j) total += kernel(i, j);
    }
    std::vector<Point> slopes(map.size());
    for (std::size_t i = 0; i < map.size(); ++i) {
        std::vector<float> affinity(map.size());
        for (std::size_t k = 0; k < graph.degree(i); ++k)
            affinity[graph.neighbours(i)[k]] = graph.neighbour_weights(i)[k];
        for (std::size_t j = 0; j < map.size(); ++j) {
            const auto factor = static_cast<float>((affinity[j] - kernel(i, j) / total) * kernel(i, j));
            slopes[i].x += factor * (map[i].x - map[j].x);
            slopes[i].y += factor * (map[i].y - map[j].y);
        }
    }
    return slopes;
}

}  // namespace

TEST_CASE("principal axes keep the ratios of distances") {
    const Matrix points = blobs(50, GENERATE(6, 2080), 3, 1);
    const Matrix turned = onto_principal_axes(points);
    CHECK(turned.columns == std::min(points.rows, points.columns));
    const double ratio = squared_distance(turned, 0, 1) / squared_distance(points, 0, 1);
    double variance = 0;
    for (std::size_t row = 0; row < points.rows; ++row) {
        CHECK(squared_distance(turned, 0, row) == Approx(ratio * squared_distance(points, 0, row)).epsilon(1e-4));
        variance += turned(row, 0) * turned(row, 0) / 50;
    }
    CHECK(variance == Approx(1));
}

TEST_CASE("the neighbours are those of a full search") {
    const auto [rows, count] = GENERATE(table<std::size_t, std::size_t>({{2, 1}, {64, 63}, {65, 3}, {300, 20}}));
    const Matrix points = sorted_by_first_column(blobs(rows, 5, 4, rows));
    test::for_each_vector_target([&, count = count] {
        const Neighbours found = nearest_neighbours(points, count);
        for (std::size_t row = 0; row < points.rows; row += 7) {
            std::vector<std::uint32_t> expected(points.rows);
            std::ranges::iota(expected, 0);
            std::ranges::sort(expected, {}, [&](auto other) { return squared_distance(points, row, other); });
            REQUIRE(std::ranges::is_permutation(std::span(found.rows).subspan(row * count, count),
                                                std::span(expected).subspan(1, count)));
        }
    });
}

TEST_CASE("affinities have the perplexity asked for, at any scale") {
    // On a ring every row sees the same distances, so making P symmetric changes nothing.
    const float radius = GENERATE(1e-3F, 1.0F, 50.0F);
    Matrix ring(100, 2);
    for (std::size_t row = 0; row < ring.rows; ++row) {
        ring(row, 0) = radius * std::cos(static_cast<float>(row) * 0.02F * std::numbers::pi_v<float>);
        ring(row, 1) = radius * std::sin(static_cast<float>(row) * 0.02F * std::numbers::pi_v<float>);
    }
    test::for_each_vector_target([&] {
        const Graph graph = affinities(nearest_neighbours(sorted_by_first_column(ring), 30), 10);
        double entropy = 0;
        for (const float weight : graph.neighbour_weights(17)) entropy -= 100 * weight * std::log(100 * weight);
        CHECK(std::exp(entropy) == Approx(10).epsilon(0.03));
        CHECK(std::accumulate(graph.weights.begin(), graph.weights.end(), 0.0) == Approx(1));
    });
}

TEST_CASE("the gradient is close to the exact one") {
    const std::size_t rows = GENERATE(5, 33, 500);
    const Graph graph = affinities(nearest_neighbours(sorted_by_first_column(blobs(rows, 4, 3, 2)), 4), 2);
    const Matrix places = blobs(rows, 2, 5, 3);
    std::vector<Point> map;
    for (std::size_t row = 0; row < rows; ++row) map.push_back({places(row, 0), places(row, 1)});
    const auto expected = exact_gradient(graph, map);
    test::for_each_vector_target([&] {
        Gradient gradient(graph, 0.5F);
        const auto slopes = gradient.at(map, 1);
        double error = 0, size = 0;
        for (std::size_t i = 0; i < rows; ++i) {
            error += std::hypot(slopes[i].x - expected[i].x, slopes[i].y - expected[i].y);
            size += std::hypot(expected[i].x, expected[i].y);
        }
        CHECK(error < 0.02 * size);
    });
}

TEST_CASE("each row's nearest on the map is of its own cluster, with the same bytes on any number of threads") {
    const Matrix points = blobs(600, 10, 6, 4);
    Matrix map;
    with_threads(1, [&] { map = quick_embed(points); });
    with_threads(5, [&] { CHECK(quick_embed(points).values == map.values); });
    for (std::size_t row = 0; row < map.rows; row += 5) {
        std::size_t nearest = row + 1;
        for (std::size_t other = 0; other < map.rows; ++other) {
            if (other != row && squared_distance(map, row, other) < squared_distance(map, row, nearest))
                nearest = other;
        }
        CHECK(nearest % 6 == row % 6);
    }
}

TEST_CASE("tiny and degenerate inputs give finite maps") {
    const std::size_t rows = GENERATE(0, 1, 2, 3, 4, 10, 200);
    const std::size_t columns = GENERATE(1, 8);
    CHECK(embed(blobs(rows, columns, 2, 5), {}, [] {}).finite_rows().size() == rows);
    CHECK(quick_embed(Matrix(rows, columns, 0.1F)).values == Matrix(rows, 2).values);
}

TEST_CASE("many equal rows stay together") {
    Matrix points = blobs(400, 4, 2, GENERATE(range(1, 5)));
    for (std::size_t row = 2; row < points.rows; row += 2) std::ranges::copy(points.row(0), points.row(row).begin());
    test::for_each_vector_target([&] {
        const Matrix map = embed(points, {}, [] {});
        double within = 0, between = 0;
        for (std::size_t row = 0; row < map.rows; ++row)
            (row % 2 == 0 ? within : between) += squared_distance(map, 0, row);
        CHECK(4 * within < between);
    });
}
