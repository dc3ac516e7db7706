#include "combine.hpp"

#include <fmt/core.h>

#include <set>

#include "magloom/sample_names.hpp"
#include "tally.hpp"

namespace magloom::depth {

std::vector<Column> all_columns(std::span<const Matrix* const> matrices) {
    std::vector<Column> columns;
    for (std::size_t i = 0; i < matrices.size(); ++i) {
        for (std::size_t column = 0; column < matrices[i]->columns; ++column) columns.push_back({i, column});
    }
    return columns;
}

std::vector<Column> distinct_samples(std::span<const Matrix* const> matrices) {
    std::vector<Column> columns;
    std::set<std::string_view> earlier;
    for (std::size_t i = 0; i < matrices.size(); ++i) {
        const std::vector<std::string>& names = matrices[i]->column_names;
        for (std::size_t column = 0; column < matrices[i]->columns; ++column) {
            if (names.empty() || !earlier.contains(without_format_suffixes(names[column])))
                columns.push_back({i, column});
        }
        for (const std::string& name : names) earlier.insert(without_format_suffixes(name));
    }
    return columns;
}

Matrix join_columns(std::span<const Matrix* const> matrices, std::span<const Column> columns) {
    Matrix joined(matrices.front()->rows, columns.size());
    for (const auto& [matrix, column] : columns) {
        const Matrix& source = *matrices[matrix];
        require_rows("depth", source.rows, joined.rows);
        joined.column_names.push_back(source.column_names.empty()
                                          ? fmt::format("sample_{}", joined.column_names.size() + 1)
                                          : source.column_names[column]);
    }
    for (std::size_t row = 0; row < joined.rows; ++row) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            joined(row, i) = (*matrices[columns[i].matrix])(row, columns[i].column);
        }
    }
    blank_incomplete_rows(joined);
    return joined;
}

Graph join_links(std::span<const Graph* const> graphs, Graph::Repeats repeats) {
    if (graphs.size() == 1) return *graphs.front();
    std::vector<Edge> edges;
    for (const Graph* graph : graphs) {
        require_rows("links", graph->size(), graphs.front()->size());
        edges.append_range(graph->edges());
    }
    Graph joined = Graph::from_edges(graphs.front()->size(), edges, repeats);
    joined.name = graphs.front()->name;
    return joined;
}

}  // namespace magloom::depth
