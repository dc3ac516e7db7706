#include "dbscan.hpp"

#include <algorithm>

#include "support/blobs.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::dbscan;

namespace {

Matrix column_of(std::vector<float> values) {
    Matrix points(values.size(), 1);
    points.values = std::move(values);
    return points;
}

/// The textbook algorithm, on all pairs.
std::vector<std::int32_t> brute_force(const Matrix& points, double radius, std::size_t min_points) {
    std::vector<std::vector<std::size_t>> near(points.rows);
    for (std::size_t i = 0; i < points.rows; ++i) {
        for (std::size_t j = 0; j < points.rows; ++j) {
            if (test::squared_distance(points, i, j) <= radius * radius) near[i].push_back(j);
        }
    }
    std::vector<std::int32_t> groups(points.rows, Labels::kNone);
    std::int32_t clusters = 0;
    for (std::size_t seed = 0; seed < points.rows; ++seed) {
        if (groups[seed] != Labels::kNone || near[seed].size() < min_points) continue;
        for (std::vector<std::size_t> queue{seed}; !queue.empty();) {
            const std::size_t row = queue.back();
            queue.pop_back();
            if (groups[row] != Labels::kNone) continue;
            groups[row] = clusters;
            if (near[row].size() >= min_points) queue.append_range(near[row]);
        }
        ++clusters;
    }
    return groups;
}

}  // namespace

TEST_CASE("clusters equal those of the textbook algorithm") {
    const std::size_t columns = GENERATE(1, 2, 5);
    const std::size_t min_points = GENERATE(1, 4, 9);
    const Matrix points = test::blobs(250, columns, 4, min_points);
    const double radius = 0.3 * static_cast<double>(columns) - 0.1;
    CHECK(cluster(points, radius, min_points).groups == brute_force(points, radius, min_points));
}

TEST_CASE("a border row joins the first cluster that reaches it, and the radius is inclusive") {
    const Matrix points = column_of({0, 4, 5, 6, 7, -4, -5, -6, -7, 20});
    CHECK(cluster(points, 4, 4).groups == std::vector{0, 0, 0, 0, 0, 1, 1, 1, 1, -1});
}

TEST_CASE("the knee is where the curve turns") {
    CHECK(knee(std::vector<double>{1, 1.1, 1.2, 1.3, 5, 9}) == 1.3);
    CHECK(knee(std::vector<double>{2}) == 2);
    // The nearest distances are 1, 1, 1, 1, 2, 3, 10 and 20.
    const Matrix points = column_of({0, 1, 2, 3, 5, 8, 18, 38});
    CHECK(estimate_radius(points, {}) == 6 * 3);
    CHECK(estimate_radius(points, {.median_cap = 1.5}) == 1.5 * 2);
    // The second nearest are at 1, 1, 2, 2, 3, 5, 13 and 30.
    CHECK(estimate_radius(points, {.neighbour = 2, .knee_factor = 1}) == 13);
}

TEST_CASE("equal rows form one cluster, and too few rows none") {
    const Matrix equal(20'000, 2, 3);
    CHECK(cluster(equal, estimate_radius(equal, {}), 5).groups == std::vector(20'000, 0));
    const std::size_t rows = GENERATE(0, 1, 3);
    const Matrix few = test::blobs(rows, 2, 1, 1);
    CHECK(cluster(few, estimate_radius(few, {.neighbour = 5}), 5).groups == std::vector(rows, Labels::kNone));
}
