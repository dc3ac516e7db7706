#include <fmt/compile.h>

#include <algorithm>
#include <array>

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/paths.hpp"
#include "magloom/io/parallel_text.hpp"
#include "magloom/name_joiner.hpp"
#include "magloom/plugin.hpp"
#include "read_matrix.hpp"

namespace magloom::table {
namespace {

struct ReadMatrix final : Stage {
    Input<Paths> file{this, "file", "A table: a column of names, then columns of numbers."};
    OptionalInput<Items> known{this, "items", "Sequences to match the rows to, by name. Those not listed are missing."};
    Output<Matrix> matrix{this, "matrix", "The numbers."};
    Output<Items> items{this, "items", "The given items, or else the table's names."};

    void run(Context& context) override {
        if (file->files.size() != 1) throw UsageError("expected one table, not {}", file->files.size());
        NamedMatrix table = read_matrix(file->files[0]);
        if (const std::size_t gaps = table.missing_rows) {
            context.warn("{}: {} rows lack a number, and are left out", file->files[0], gaps);
        }
        if (!known) {
            items.set(std::move(table.items));
            return matrix.set(std::move(table.matrix));
        }
        Matrix joined(known->size(), table.matrix.columns, Matrix::kMissing);
        joined.column_names = table.matrix.column_names;
        NameJoiner joiner(*known, file->files[0], "the sequences");
        const auto found = joiner.find_all(table.items.names);
        for (std::size_t row = 0; row < table.matrix.rows; ++row) {
            joiner.join_found(table.items.names[row], found[row]);
            if (const auto item = found[row]) std::ranges::copy(table.matrix.row(row), joined.row(*item).begin());
        }
        joiner.require_most(context);
        items.set(known.share());
        matrix.set(std::move(joined));
    }
};

struct WriteMatrix final : Stage {
    Input<Items> items{this, "items", "Names the rows."};
    Input<Matrix> matrix{this, "matrix", "The numbers. Missing rows are left out."};
    Param<std::string> name{this, "name", "The file is matrices/NAME.tsv.", {.value = "matrix"}};
    ResultFile table{this, "matrices/*.tsv", "A header, then a name and its numbers on each line."};

    void run(Context&) override {
        require_rows("matrix", matrix->rows, items->size());
        std::string header = "name";
        for (std::size_t column = 0; column < matrix->columns; ++column) header += '\t' + matrix->column_name(column);
        const std::vector<std::uint32_t> rows = matrix->finite_rows();
        write_rows(table.path(*name), header + '\n', rows.size(), [&](std::size_t i, std::string& text) {
            text += items->names[rows[i]];
            std::array<char, 32> cell{'\t'};
            for (const float value : matrix->row(rows[i])) {
                text.append(cell.data(), fmt::format_to(&cell[1], FMT_COMPILE("{}"), value) - cell.data());
            }
            text += '\n';
        });
    }
};

struct WriteLabels final : Stage {
    Input<Items> items{this, "items", "Names the rows."};
    Input<Labels> labels{this, "labels", "The groups. Rows in none are left out."};
    Param<std::string> name{this, "name", "The file is labels/NAME.tsv.", {.value = "labels"}};
    ResultFile table{this, "labels/*.tsv", "A header, then a name and its group's number, from 0, on each line."};

    void run(Context&) override {
        require_rows("labels", labels->size(), items->size());
        write_rows(table.path(*name), "name\tgroup\n", labels->size(), [&](std::size_t row, std::string& text) {
            if (labels->groups[row] == Labels::kNone) return;
            text.append(items->names[row]).append("\t").append(std::to_string(labels->groups[row])).append("\n");
        });
    }
};

struct JoinColumns final : Stage {
    InputList<Matrix> matrices{this, "matrices", "Matrices over the same rows."};
    Output<Matrix> matrix{this, "matrix", "All their columns. A row that is missing in one is missing here."};

    void run(Context&) override {
        const auto parts = matrices.get();
        if (parts.empty()) throw UsageError("there is no matrix to join");
        std::vector<std::string> names;
        for (const Matrix* part : parts) {
            require_rows("matrices", part->rows, parts[0]->rows);
            for (std::size_t column = 0; column < part->columns; ++column) names.push_back(part->column_name(column));
        }
        Matrix joined(parts[0]->rows, names.size(), Matrix::kMissing);
        joined.column_names = std::move(names);
        for (std::size_t row = 0; row < joined.rows; ++row) {
            if (!std::ranges::all_of(parts, [&](const Matrix* part) { return part->has_row(row); })) continue;
            auto next = joined.row(row).begin();
            for (const Matrix* part : parts) next = std::ranges::copy(part->row(row), next).out;
        }
        matrix.set(std::move(joined));
    }
};

}  // namespace
}  // namespace magloom::table

MAGLOOM_PLUGIN("table", MAGLOOM_VERSION, plugin) {
    using namespace magloom::table;
    plugin.stage<ReadMatrix>("read-matrix", "Reads a matrix from a table with named rows.");
    plugin.stage<WriteMatrix>("write-matrix", "Writes a matrix as a table, to look at or to pass to another program.");
    plugin.stage<WriteLabels>("write-labels", "Writes labels as a table.");
    plugin.stage<JoinColumns>("join-columns", "Puts matrices side by side.");
}
