#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include "magloom/io/table_reader.hpp"

namespace magloom::assembly {

/// Removes and returns the text up to the next separator, and removes the separator.
inline std::string_view take_field(std::string_view& text, char separator = '\t') {
    const std::string_view field = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
}

/// The same for any of several separators.
inline std::string_view take_field(std::string_view& text, std::string_view separators) {
    const std::string_view field(text.begin(), std::ranges::find_first_of(text, separators));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
}

/// Skips to the next line with anything on it but a comment, and drops the spaces around it.
inline bool next_record(LineReader& lines, std::string_view& line) {
    while (lines.next(line)) {
        while (line.starts_with(' ') || line.starts_with('\t')) line.remove_prefix(1);
        line = line.substr(0, line.find_last_not_of(' ') + 1);
        if (!line.empty() && line[0] != '#' && !line.starts_with("```")) return true;
    }
    return false;
}

/// The number that follows `key` in a name or header, or NaN.
inline float number_after(std::string_view text, std::string_view key) {
    const std::size_t at = text.find(key);
    if (at == std::string_view::npos) return NAN;
    text.remove_prefix(at + key.size());
    const auto is_numeral = [](char letter) { return letter == '.' || (letter >= '0' && letter <= '9'); };
    return static_cast<float>(parse_number({text.begin(), std::ranges::find_if_not(text, is_numeral)}).value_or(NAN));
}

}  // namespace magloom::assembly
