#include "point_tree.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace magloom::dbscan {
namespace {
constexpr std::uint32_t kLeafSize = 16;
}

PointTree::PointTree(const Matrix& points) : points_(points), order_(points.rows) {
    std::ranges::iota(order_, 0);
    if (points.rows > 0) divide(0, static_cast<std::uint32_t>(points.rows));
}

void PointTree::divide(std::uint32_t begin, std::uint32_t end) {
    const std::size_t node = nodes_.size();
    nodes_.push_back({begin, end, end - begin});
    const auto rows = std::span(order_).subspan(begin, end - begin);
    std::size_t widest = 0;
    float widest_extent = 0;
    for (std::size_t column = 0; column < points_.columns; ++column) {
        const auto [low, high] = std::ranges::minmax(rows, {}, [&](auto row) { return points_(row, column); });
        lows_.push_back(points_(low, column));
        highs_.push_back(points_(high, column));
        if (highs_.back() - lows_.back() > widest_extent) {
            widest = column;
            widest_extent = highs_.back() - lows_.back();
        }
    }
    if (rows.size() <= kLeafSize) return;
    const std::uint32_t half = (end - begin) / 2;
    std::ranges::nth_element(rows, rows.begin() + half, {}, [&](auto row) { return points_(row, widest); });
    divide(begin, begin + half);
    nodes_[node].second_child = static_cast<std::uint32_t>(nodes_.size());
    divide(begin + half, end);
}

double PointTree::squared_distance(std::uint32_t row, std::uint32_t other) const {
    double sum = 0;
    for (std::size_t column = 0; column < points_.columns; ++column) {
        const double gap = double{points_(row, column)} - points_(other, column);
        sum += gap * gap;
    }
    return sum;
}

double PointTree::squared_distance_to_box(std::uint32_t row, std::uint32_t node) const {
    double sum = 0;
    for (std::size_t column = 0, at = node * points_.columns; column < points_.columns; ++column, ++at) {
        const double gap = double{points_(row, column)} - std::clamp(points_(row, column), lows_[at], highs_[at]);
        sum += gap * gap;
    }
    return sum;
}

double PointTree::squared_distance_to_nearest(std::uint32_t row, std::size_t rank) const {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    if (rank > points_.rows) return kInfinity;
    std::vector<double> nearest(rank, kInfinity);
    search(0, row, nearest);
    return nearest.front();
}

// `nearest` is a heap with the farthest in front.
void PointTree::search(std::uint32_t node, std::uint32_t row, std::vector<double>& nearest) const {
    const Node& here = nodes_[node];
    if (here.second_child == 0) {
        for (std::uint32_t at = here.begin; at < here.end; ++at) {
            const double distance = squared_distance(row, order_[at]);
            if (distance >= nearest.front()) continue;
            std::ranges::pop_heap(nearest);
            nearest.back() = distance;
            std::ranges::push_heap(nearest);
        }
        return;
    }
    std::pair closer{squared_distance_to_box(row, node + 1), node + 1};
    std::pair farther{squared_distance_to_box(row, here.second_child), here.second_child};
    if (farther < closer) std::swap(closer, farther);
    for (const auto& [distance, child] : {closer, farther}) {
        if (distance < nearest.front()) search(child, row, nearest);
    }
}

void PointTree::take_within(std::uint32_t row, double radius, std::vector<std::uint32_t>& taken) {
    take(0, row, radius * radius, taken);
}

void PointTree::take(std::uint32_t node, std::uint32_t row, double squared_radius, std::vector<std::uint32_t>& taken) {
    Node& here = nodes_[node];
    if (here.remaining == 0 || squared_distance_to_box(row, node) > squared_radius) return;
    if (here.second_child != 0) {
        take(node + 1, row, squared_radius, taken);
        take(here.second_child, row, squared_radius, taken);
        here.remaining = nodes_[node + 1].remaining + nodes_[here.second_child].remaining;
        return;
    }
    for (std::uint32_t at = here.begin + here.remaining; at-- > here.begin;) {
        if (squared_distance(row, order_[at]) > squared_radius) continue;
        taken.push_back(order_[at]);
        std::swap(order_[at], order_[here.begin + --here.remaining]);
    }
}

}  // namespace magloom::dbscan
