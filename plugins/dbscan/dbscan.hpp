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

/// The knee of the upper half of the sorted distances from each row to its nearest other row.
double knee_distance(const Matrix& points);

}  // namespace magloom::dbscan
