#pragma once

#include <span>
#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::depth {

struct Column {
    std::size_t matrix;
    std::size_t column;
};

std::vector<Column> all_columns(std::span<const Matrix* const> matrices);
/// Leaves out the samples that an earlier matrix has too, as "gut" after "gut.bam".
std::vector<Column> distinct_samples(std::span<const Matrix* const> matrices);
/// The columns side by side. A row that any lacks is missing.
Matrix join_columns(std::span<const Matrix* const> matrices, std::span<const Column> columns);

Graph join_links(std::span<const Graph* const> graphs, Graph::Repeats repeats);

}  // namespace magloom::depth
