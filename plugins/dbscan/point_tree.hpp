#pragma once

#include <cstdint>
#include <vector>

#include "magloom/artifacts/matrix.hpp"

namespace magloom::dbscan {

/// A k-d tree from which rows can be taken out. Growing a cluster then meets each row once, however dense it is.
class PointTree {
public:
    /// The rows must be finite, and outlive the tree.
    explicit PointTree(const Matrix& points);

    /// The squared distance from a row to its `rank`th nearest, itself being the first. Infinite if there are too few.
    /// Rows that were taken still count.
    double squared_distance_to_nearest(std::uint32_t row, std::size_t rank) const;

    /// Takes out the rows that are still there within `radius` of `row`, and appends them to `taken`.
    void take_within(std::uint32_t row, double radius, std::vector<std::uint32_t>& taken);

private:
    /// A node's first child follows it.
    struct Node {
        std::uint32_t begin;  ///< Its rows, as a range of order_. Those of a leaf that remain come first.
        std::uint32_t end;
        std::uint32_t remaining;
        std::uint32_t second_child = 0;  ///< 0 in a leaf.
    };

    void divide(std::uint32_t begin, std::uint32_t end);
    double squared_distance(std::uint32_t row, std::uint32_t other) const;
    double squared_distance_to_box(std::uint32_t row, std::uint32_t node) const;
    void search(std::uint32_t node, std::uint32_t row, std::vector<double>& nearest) const;
    void take(std::uint32_t node, std::uint32_t row, double squared_radius, std::vector<std::uint32_t>& taken);

    const Matrix& points_;
    std::vector<std::uint32_t> order_;
    std::vector<Node> nodes_;
    std::vector<float> lows_;  ///< Each node's box: a value for each column.
    std::vector<float> highs_;
};

}  // namespace magloom::dbscan
