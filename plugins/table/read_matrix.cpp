#include "read_matrix.hpp"

#include <algorithm>
#include <array>

#include "magloom/io/parallel_text.hpp"
#include "magloom/io/table_reader.hpp"

namespace magloom::table {
namespace {

bool is_missing(std::string_view cell) {
    constexpr std::array<std::string_view, 7> kSpellings{"", "NA", "n/a", "N/A", "#N/A", "NaN", "nan"};
    return std::ranges::contains(kSpellings, cell);
}

/// Columns may be numbered instead of named, so the corner cell counts too.
bool is_header(const TableReader& table) {
    if (table.is_marked_header() || table[0].empty() || table.find({"name", "id", "contig", "read"}) == 0) return true;
    for (std::size_t column = 1; column < table.size(); ++column) {
        if (table.try_number(column)) return false;
    }
    return !is_missing(table[1]);
}

/// Some consecutive rows of the table.
struct Part {
    StringTable names;
    std::vector<std::uint64_t> lines;
    std::vector<float> values;
    std::size_t missing_rows = 0;

    void add(const TableReader& table, std::size_t columns) {
        if (table[0].empty()) table.fail("the row has no name");
        if (table.size() > columns + 1) {
            table.fail("expected a name and {} numbers, but found {} cells", columns, table.size());
        }
        names.push_back(table[0]);
        lines.push_back(table.line_number());
        bool missing = false;
        for (std::size_t column = 1; column <= columns; ++column) {
            const auto value = table.try_number(column);
            const bool is_gap = !value && is_missing(table[column]);
            missing |= is_gap;
            values.push_back(is_gap ? 0 : static_cast<float>(value ? *value : table.number(column, "value")));
            if (std::isinf(values.back())) table.fail("the value {} is too large", excerpt(table[column]));
        }
        if (!missing) return;
        std::ranges::fill(std::span(values).last(columns), Matrix::kMissing);
        ++missing_rows;
    }

    void append(const Part& more) {
        names.append(more.names);
        lines.append_range(more.lines);
        values.append_range(more.values);
        missing_rows += more.missing_rows;
    }
};

}  // namespace

NamedMatrix read_matrix(const std::string& path) {
    TableReader table(path);
    if (!table.next()) throw InputError("{}: the table is empty", path);
    if (table.size() < 2) table.fail("expected a name and at least one number");
    Matrix matrix(0, table.size() - 1);
    Part whole;
    if (is_header(table)) {
        for (std::size_t column = 1; column < table.size(); ++column) matrix.column_names.emplace_back(table[column]);
    } else {
        whole.add(table, matrix.columns);
    }
    const auto parse = [&](TableReader& rows, Part& part) {
        while (rows.next()) part.add(rows, matrix.columns);
    };
    read_in_parts<Part>(table, parse, [&](const Part& part) { whole.append(part); });

    if (const auto row = NameIndex(whole.names).first_repeat()) {
        refuse_line(path, whole.lines[*row], "the name {} occurs twice", excerpt(whole.names[*row]));
    }
    matrix.rows = whole.names.size();
    if (whole.missing_rows == matrix.rows) throw InputError("{}: no row has a number in every column", path);
    matrix.values = std::move(whole.values);
    Items items;
    items.names = std::move(whole.names);
    items.lengths.resize(matrix.rows);
    return {std::move(items), std::move(matrix), whole.missing_rows};
}

}  // namespace magloom::table
