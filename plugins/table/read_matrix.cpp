#include "read_matrix.hpp"

#include <algorithm>
#include <array>

#include "magloom/io/table_reader.hpp"

namespace magloom::table {
namespace {

bool is_missing(std::string_view cell) {
    constexpr std::array<std::string_view, 7> kSpellings{"", "NA", "n/a", "N/A", "#N/A", "NaN", "nan"};
    return std::ranges::find(kSpellings, cell) != kSpellings.end();
}

/// Columns may be numbered instead of named, so the corner cell counts too.
bool is_header(const TableReader& table) {
    if (table.is_marked_header() || table[0].empty() || table.find({"name", "id", "contig", "read"}) == 0) return true;
    for (std::size_t column = 1; column < table.size(); ++column) {
        if (table.try_number(column)) return false;
    }
    return !is_missing(table[1]);
}

void append_row(const TableReader& table, Matrix& matrix) {
    if (table.size() > matrix.columns + 1) {
        table.fail("expected a name and {} numbers, but found {} cells", matrix.columns, table.size());
    }
    matrix.values.resize(++matrix.rows * matrix.columns);
    const auto row = matrix.row(matrix.rows - 1);
    bool missing = false;
    for (std::size_t column = 0; column < matrix.columns; ++column) {
        if (is_missing(table[column + 1])) {
            missing = true;
            continue;
        }
        row[column] = static_cast<float>(table.number(column + 1, "value"));
        if (std::isinf(row[column])) table.fail("the value {} is too large", excerpt(table[column + 1]));
    }
    if (missing) std::ranges::fill(row, Matrix::kMissing);
}

}  // namespace

NamedMatrix read_matrix(const std::string& path) {
    TableReader table(path);
    if (!table.next()) throw InputError("{}: the table is empty", path);
    if (table.size() < 2) table.fail("expected a name and at least one number");
    NamedMatrix result{{}, Matrix(0, table.size() - 1)};
    auto& [items, matrix] = result;
    const bool has_header = is_header(table);
    for (std::size_t column = 1; has_header && column < table.size(); ++column) {
        matrix.column_names.emplace_back(table[column]);
    }
    NameIndex seen(items.names);
    for (bool more = !has_header || table.next(); more; more = table.next()) {
        if (table[0].empty()) table.fail("the row has no name");
        if (seen.find(table[0])) table.fail("the name {} occurs twice", excerpt(table[0]));
        items.names.push_back(table[0]);
        seen.add(static_cast<std::uint32_t>(matrix.rows));
        append_row(table, matrix);
    }
    if (matrix.finite_rows().empty()) throw InputError("{}: no row has a number in every column", path);
    items.lengths.resize(matrix.rows);
    return result;
}

}  // namespace magloom::table
