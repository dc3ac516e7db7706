#pragma once

#include <optional>
#include <string>
#include <vector>

#include "magloom/io/table_reader.hpp"
#include "magloom/name_joiner.hpp"

namespace magloom::depth {

/// Which columns of a depth table hold what.
struct TableLayout {
    bool has_header = false;
    std::size_t width = 0;
    std::size_t name = 0;
    std::optional<std::size_t> length;
    std::vector<std::size_t> depths;
    std::vector<std::string> samples;  ///< Of each of `depths`.
};

/// Judges by the table's current row, its first. `label` names the samples of a table that does not name them.
TableLayout find_layout(const TableReader& table, const NameJoiner& contigs, const std::string& label);

}  // namespace magloom::depth
