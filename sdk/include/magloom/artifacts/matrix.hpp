#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "magloom/artifact.hpp"

namespace magloom {

/// Dense numbers in row-major order, usually a row for each item. A row of NaN means "no value for this item".
/// For linear algebra, view `values` through Eigen::Map.
struct Matrix {
    static constexpr std::string_view type_id = "magloom.matrix/1";
    static constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

    Matrix() = default;
    Matrix(std::size_t row_count, std::size_t column_count, float fill = 0);

    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<float> values;
    std::vector<std::string> column_names;  ///< Empty, or one for each column.

    std::span<float> row(std::size_t index) { return {values.data() + index * columns, columns}; }
    std::span<const float> row(std::size_t index) const { return {values.data() + index * columns, columns}; }
    float& operator()(std::size_t row, std::size_t column) { return values[row * columns + column]; }
    float operator()(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
    bool has_row(std::size_t index) const { return columns > 0 && !std::isnan(values[index * columns]); }
    /// The rows that hold no NaN and no infinity.
    std::vector<std::uint32_t> finite_rows() const;
    /// "column1" and so on, when there are no names.
    std::string column_name(std::size_t column) const;

    std::size_t row_count() const { return rows; }
    Matrix select(Rows selected) const;
    /// Rows in no piece are missing.
    static Matrix stitch(std::size_t row_count, std::span<const Piece<Matrix>> pieces);
    void serialize(Archive& archive) { archive(rows, columns, values, column_names); }
};

}  // namespace magloom
