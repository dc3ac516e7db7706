#pragma once

#include <cstddef>

namespace magloom {

/// Rows of numbers, which start `pitch` apart.
template <class Number>
struct RowBlock {
    Number* first;
    std::size_t rows;
    std::size_t columns;
    std::size_t pitch;

    Number* row(std::size_t index) const { return first + index * pitch; }
};

/// With `lower`, only the sums on and below the diagonal can be relied on.
enum class Wanted { all, lower };

/// Adds the dot product of left row i and right row j to sum (i, j), on all threads. Eigen would be held to the
/// baseline's vectors, and a BLAS rounds differently on each kind of processor.
void add_row_products(RowBlock<const float> left, RowBlock<const float> right, RowBlock<float> sums,
                      Wanted wanted = Wanted::all);

}  // namespace magloom
