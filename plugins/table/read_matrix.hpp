#pragma once

#include <string>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::table {

struct NamedMatrix {
    Items items;  ///< Names alone: the lengths are 0.
    Matrix matrix;
    std::size_t missing_rows = 0;
};

/// Reads a table whose first column names the rows and whose others hold numbers. It may have a header.
/// A row with a blank, NA or NaN is missing as a whole.
NamedMatrix read_matrix(const std::string& path);

}  // namespace magloom::table
