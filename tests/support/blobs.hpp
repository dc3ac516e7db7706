#pragma once

#include "magloom/artifacts/matrix.hpp"
#include "magloom/random.hpp"

namespace magloom::test {

/// Rows with unit Gaussian noise around far-flung centres. Row i belongs to centre i % centre_count.
inline Matrix blobs(std::size_t rows, std::size_t columns, std::size_t centre_count, std::uint64_t seed) {
    Random random(seed);
    Matrix centres(centre_count, columns), points(rows, columns);
    for (float& value : centres.values) value = static_cast<float>(10 * random.normal());
    for (std::size_t i = 0; i < points.values.size(); ++i) {
        points.values[i] = centres.values[i % centres.values.size()] + static_cast<float>(random.normal());
    }
    return points;
}

inline double squared_distance(const Matrix& points, std::size_t row, std::size_t other) {
    double sum = 0;
    for (std::size_t column = 0; column < points.columns; ++column) {
        const double gap = double{points(row, column)} - points(other, column);
        sum += gap * gap;
    }
    return sum;
}

}  // namespace magloom::test
