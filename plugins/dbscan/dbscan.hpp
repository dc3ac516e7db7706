#pragma once

#include <span>

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::dbscan {

/// DBSCAN (Ester et al. 1996) on finite rows. A core row has `min_points` rows within `radius`, itself included.
/// Clusters are numbered by their first core row, and a border row joins the first that reaches it, as in scikit-learn.
Labels cluster(const Matrix& points, double radius, std::size_t min_points);

/// The value at which a rising, convex curve lies farthest below the line between its ends (Satopaa et al. 2011).
double knee(std::span<const double> rising);

/// The defaults are MetaBCC-LR's.
struct RadiusRule {
    std::size_t neighbour = 1;  ///< Distances are those from each row to its nearest other row, its second nearest...
    double knee_factor = 6;     ///< Multiplies the knee of the upper half of the sorted distances.
    double median_cap = 0;      ///< Unless 0, the radius is at most this many times the median distance.
};

double estimate_radius(const Matrix& points, const RadiusRule& rule);

}  // namespace magloom::dbscan
