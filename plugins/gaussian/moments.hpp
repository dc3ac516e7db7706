#pragma once

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::gaussian {

/// The mean and variance of each column over a set of rows.
struct Moments {
    explicit Moments(std::size_t columns) : means(columns), squares(columns) {}
    /// Of those of the rows that are not missing.
    Moments(const Matrix& points, Rows rows);

    void merge(const Moments& other);
    double variance(std::size_t column) const { return squares[column] / count; }

    double count = 0;
    std::vector<double> means;
    std::vector<double> squares;  ///< Summed squared deviations from the mean.
};

/// How far apart two means are, in pooled standard deviations: the root mean square over the columns.
double separation(const Moments& first, const Moments& second);

/// A row for each group, missing where the group has no rows.
struct Models {
    Matrix means;
    Matrix variances;
};

/// Fits each group with a Gaussian whose columns are independent. Every variance is raised by `variance_floor` times
/// that column's variance over all groups, so that a column that happens to be constant does not decide alone.
Models fit(const Matrix& points, const Labels& groups, double variance_floor);

}  // namespace magloom::gaussian
