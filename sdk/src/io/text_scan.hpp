#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace magloom {

std::uint64_t count_newlines(std::string_view text);

/// Appends what lies between the separators. A wide table's cells are too short for a search of each to pay.
void split_at(std::string_view line, char separator, std::vector<std::string_view>& cells);

}  // namespace magloom
