#pragma once

#include <cstdint>
#include <vector>

#include "magloom/artifacts/matrix.hpp"

namespace magloom::tsne {

/// The same number of other rows for each row, in no particular order.
struct Neighbours {
    std::size_t per_row = 0;
    std::vector<std::uint32_t> rows;
    std::vector<float> squared_distances;
};

/// The exact `count` nearest rows of each row. The rows must outnumber `count` and be sorted by their first column,
/// which is what lets the search stop early.
Neighbours nearest_neighbours(const Matrix& points, std::size_t count);

}  // namespace magloom::tsne
