#include <algorithm>
#include <limits>

#include "combine.hpp"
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

/// Gathers rows by contig. CONCOCT cuts long contigs into parts of about equal length, whose depths are averaged.
class DepthRows {
public:
    DepthRows(const Items& contigs, const TableLayout& layout)
        : contigs_(contigs), layout_(layout), depths_(contigs.size(), layout.depths.size()), rows_(contigs.size()) {
        depths_.column_names = layout.samples;
    }

    void add(const TableReader& table, NameJoiner& joiner) {
        if (table.size() > layout_.width) {
            table.fail("has {} columns, and the first row has {}", table.size(), layout_.width);
        }
        const std::string_view cell = table[layout_.name];
        const std::size_t part = cell.rfind(".concoct_part_");
        const bool is_part = part != std::string_view::npos && !joiner.find(cell);
        const auto contig = is_part ? joiner.join(cell.substr(0, part)) : joiner.join(cell, length_in(table, joiner));
        if (!contig) return;

        const bool is_repeat = rows_[*contig] > 0 && !is_part;
        const std::span<float> row = depths_.row(*contig);
        for (std::size_t i = 0; i < row.size(); ++i) {
            const float depth = read_depth(table, layout_.depths[i]);
            if (is_repeat && depth != row[i]) table.fail("{} is listed again, with another depth", excerpt(cell));
            if (!is_repeat) row[i] += depth;
        }
        if (!is_repeat) ++rows_[*contig];
        starts_with_lengths_ &= row[0] == static_cast<float>(contigs_.lengths[*contig]);
    }

    Matrix finish(const std::string& path) {
        if (starts_with_lengths_ && !layout_.has_header) {
            throw InputError("{}: column 2 holds the contigs' lengths; a header must tell which columns are depths",
                             path);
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
    std::optional<std::uint64_t> length_in(const TableReader& table, const NameJoiner& joiner) const {
        if (!layout_.length) return std::nullopt;
        const std::uint64_t stated = table.whole_number(*layout_.length, "length");
        const auto contig = stated >= 1'000'000 ? joiner.find(table[layout_.name]) : std::nullopt;
        if (!contig) return stated;
        const std::uint64_t length = contigs_.lengths[*contig];
        return std::max(stated, length) - std::min(stated, length) <= length / 200'000 ? length : stated;
    }

    const Items& contigs_;
    const TableLayout& layout_;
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
    DepthRows rows(contigs, layout);
    do {
        rows.add(table, joiner);
    } while (table.next());
    joiner.require_most(context);
    return rows.finish(path);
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
