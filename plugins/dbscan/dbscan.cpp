#include "dbscan.hpp"

#include <algorithm>
#include <cmath>

#include "magloom/parallel.hpp"
#include "point_tree.hpp"

namespace magloom::dbscan {
namespace {

std::vector<double> squared_distances_to_nearest(const PointTree& tree, std::size_t rows, std::size_t rank) {
    std::vector<double> distances(rows);
    parallel_chunks(rows, 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) distances[row] = tree.squared_distance_to_nearest(row, rank);
    });
    return distances;
}

}  // namespace

Labels cluster(const Matrix& points, double radius, std::size_t min_points) {
    PointTree tree(points);
    const auto reach = squared_distances_to_nearest(tree, points.rows, min_points);
    const auto is_core = [&](std::uint32_t row) { return reach[row] <= radius * radius; };
    Labels labels(points.rows);
    std::int32_t clusters = 0;
    std::vector<std::uint32_t> frontier;
    for (std::uint32_t seed = 0; seed < points.rows; ++seed) {
        if (labels.groups[seed] != Labels::kNone || !is_core(seed)) continue;
        tree.take_within(seed, radius, frontier);
        while (!frontier.empty()) {
            const std::uint32_t row = frontier.back();
            frontier.pop_back();
            labels.groups[row] = clusters;
            if (is_core(row)) tree.take_within(row, radius, frontier);
        }
        ++clusters;
    }
    return labels;
}

double knee(std::span<const double> rising) {
    const double slope = (rising.back() - rising.front()) / std::max(1.0, static_cast<double>(rising.size() - 1));
    const auto sag = [&](std::size_t at) { return slope * static_cast<double>(at) - rising[at]; };
    std::size_t deepest = 0;
    for (std::size_t at = 1; at < rising.size(); ++at) {
        if (sag(at) > sag(deepest)) deepest = at;
    }
    return rising[deepest];
}

double estimate_radius(const Matrix& points, const RadiusRule& rule) {
    if (points.rows < 2) return 0;
    const std::size_t rank = std::min(rule.neighbour + 1, points.rows);
    auto distances = squared_distances_to_nearest(PointTree(points), points.rows, rank);
    for (double& distance : distances) distance = std::sqrt(distance);
    std::ranges::sort(distances);
    const auto upper_half = std::span(distances).subspan(distances.size() / 2);
    const double radius = rule.knee_factor * knee(upper_half);
    return rule.median_cap > 0 ? std::min(radius, rule.median_cap * upper_half.front()) : radius;
}

}  // namespace magloom::dbscan
