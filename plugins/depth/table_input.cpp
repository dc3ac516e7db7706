#include <algorithm>
#include <limits>

#include "combine.hpp"
#include "magloom/io/parallel_text.hpp"
#include "magloom/sample_names.hpp"
#include "table_layout.hpp"
#include "tables.hpp"

namespace magloom::depth {
namespace {

float read_depth(const TableReader& table, std::size_t column) {
    const double depth = table.number(column, "depth");
    if (depth < 0 || depth > std::numeric_limits<float>::max()) {
        table.fail("the depth {} is {}", excerpt(table[column]), depth < 0 ? "negative" : "too large");
    }
    return static_cast<float>(depth);
}

/// Some consecutive rows of a table.
struct Part {
    struct Row {
        std::optional<std::uint32_t> contig;
        std::optional<std::uint64_t> length;
        std::uint64_t line;
        bool is_piece;  ///< CONCOCT cuts long contigs into pieces of about equal length, whose depths are averaged.
    };
    std::vector<Row> rows;
    StringTable names;
    std::vector<float> depths;  ///< Of the rows that have a contig.
};

/// Gathers rows by contig.
class DepthRows {
public:
    DepthRows(const Items& contigs, const TableLayout& layout, NameJoiner& joiner, const std::string& path)
        : contigs_(contigs),
          layout_(layout),
          joiner_(joiner),
          path_(path),
          depths_(contigs.size(), layout.depths.size()),
          rows_(contigs.size()) {
        depths_.column_names = layout.samples;
    }

    /// Threads may call it at once.
    void parse(const TableReader& table, Part& part) const {
        if (table.size() > layout_.width) {
            table.fail("has {} columns, and the first row has {}", table.size(), layout_.width);
        }
        std::string_view name = table[layout_.name];
        auto contig = joiner_.find_after(part.rows.empty() ? std::nullopt : part.rows.back().contig, name);
        const std::size_t piece = contig ? std::string_view::npos : name.rfind(".concoct_part_");
        const bool is_piece = piece != std::string_view::npos;
        if (is_piece) contig = joiner_.find(name = name.substr(0, piece));
        part.rows.push_back(
            {contig, is_piece ? std::nullopt : length_in(table, contig), table.line_number(), is_piece});
        part.names.push_back(name);
        if (!contig) return;
        for (const std::size_t column : layout_.depths) part.depths.push_back(read_depth(table, column));
    }

    void merge(const Part& part) {
        const float* depths = part.depths.data();
        for (std::size_t i = 0; i < part.rows.size(); ++i) {
            const auto& [contig, length, line, is_piece] = part.rows[i];
            joiner_.join_found(part.names[i], contig, length);
            if (!contig) continue;
            const std::span<float> row = depths_.row(*contig);
            if (rows_[*contig] == 0 || is_piece) {
                std::transform(row.begin(), row.end(), depths, row.begin(), std::plus());
                ++rows_[*contig];
            } else if (!std::equal(row.begin(), row.end(), depths)) {
                refuse_line(path_, line, "{} is listed again, with another depth", excerpt(part.names[i]));
            }
            depths += row.size();
            starts_with_lengths_ &= row[0] == static_cast<float>(contigs_.lengths[*contig]);
        }
    }

    Matrix finish() {
        if (starts_with_lengths_ && !layout_.has_header) {
            throw InputError("{}: column 2 holds the contigs' lengths; a header must tell which columns are depths",
                             path_);
        }
        for (std::size_t contig = 0; contig < rows_.size(); ++contig) {
            if (rows_[contig] == 1) continue;
            for (float& depth : depths_.row(contig)) {
                depth = rows_[contig] == 0 ? Matrix::kMissing : depth / static_cast<float>(rows_[contig]);
            }
        }
        return std::move(depths_);
    }

private:
    /// MetaBAT rounds the length of a contig of over a megabase to six digits, as in 4.64165e+06.
    std::optional<std::uint64_t> length_in(const TableReader& table, std::optional<std::uint32_t> contig) const {
        if (!layout_.length) return std::nullopt;
        const std::uint64_t stated = table.whole_number(*layout_.length, "length");
        if (!contig || stated < 1'000'000) return stated;
        const std::uint64_t length = contigs_.lengths[*contig];
        return std::max(stated, length) - std::min(stated, length) <= length / 200'000 ? length : stated;
    }

    const Items& contigs_;
    const TableLayout& layout_;
    NameJoiner& joiner_;
    const std::string& path_;
    Matrix depths_;
    std::vector<std::uint32_t> rows_;
    bool starts_with_lengths_ = true;
};

Matrix read_depth_table(const Items& contigs, const std::string& path, const std::string& label, Context& context) {
    TableReader table(path);
    NameJoiner joiner(contigs, path);
    if (!table.next()) throw InputError("{}: is empty", path);
    const TableLayout layout = find_layout(table, joiner, label);
    if (layout.has_header && !table.next()) throw InputError("{}: has a header but no depths", path);
    DepthRows rows(contigs, layout, joiner, path);
    Part first;
    rows.parse(table, first);
    rows.merge(first);
    const auto parse = [&](TableReader& some, Part& part) {
        while (some.next()) rows.parse(some, part);
    };
    read_in_parts<Part>(table, parse, [&](const Part& part) { rows.merge(part); });
    joiner.require_most(context);
    return rows.finish();
}

}  // namespace

Matrix read_depth_tables(const Items& contigs, const std::vector<std::string>& paths, Context& context) {
    const std::vector<std::string> labels = distinct_file_names(paths);
    std::vector<Matrix> tables(paths.size());
    std::vector<const Matrix*> views;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        tables[i] = read_depth_table(contigs, paths[i], std::string(without_format_suffixes(labels[i])), context);
        views.push_back(&tables[i]);
    }
    return tables.size() == 1 ? std::move(tables[0]) : join_columns(views, all_columns(views));
}

}  // namespace magloom::depth
