#include "magloom/artifacts/matrix.hpp"

#include <algorithm>

#include "magloom/error.hpp"
#include "magloom/large_array.hpp"
#include "magloom/parallel.hpp"

namespace magloom {

Matrix::Matrix(std::size_t row_count, std::size_t column_count, float fill)
    : rows(row_count), columns(column_count), values(large_vector(row_count * column_count, fill)) {}

std::vector<std::uint32_t> Matrix::finite_rows() const {
    std::vector<std::uint32_t> finite;
    for (std::uint32_t index = 0; index < rows && columns > 0; ++index) {
        if (std::ranges::all_of(row(index), [](float value) { return std::isfinite(value); })) finite.push_back(index);
    }
    return finite;
}

std::string Matrix::column_name(std::size_t column) const {
    return column_names.empty() ? fmt::format("column{}", column + 1) : column_names[column];
}

Matrix Matrix::select(Rows selected) const {
    Matrix part(selected.size(), columns);
    part.column_names = column_names;
    constexpr std::size_t kChunkValues = 1 << 15;
    parallel_chunks(selected.size(), kChunkValues / (columns + 1) + 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) std::ranges::copy(row(selected[i]), part.row(i).begin());
    });
    return part;
}

Matrix Matrix::stitch(std::size_t row_count, std::span<const Piece<Matrix>> pieces) {
    Matrix whole(row_count, pieces.empty() ? 0 : pieces[0].value->columns, kMissing);
    for (const auto& [rows, part] : pieces) {
        if (part->rows != rows.size() || part->columns != whole.columns) {
            throw UsageError("under 'per', a group of {} rows must give a {} x {} matrix, not {} x {}", rows.size(),
                             rows.size(), whole.columns, part->rows, part->columns);
        }
        whole.column_names = part->column_names;
        for (std::size_t i = 0; i < rows.size(); ++i) std::ranges::copy(part->row(i), whole.row(rows[i]).begin());
    }
    return whole;
}

}  // namespace magloom
