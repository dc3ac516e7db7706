#include "pipeline/names.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace magloom::host {
namespace {

constexpr std::size_t kLongestName = 64;

std::size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> row(right.size() + 1);
    std::ranges::iota(row, 0);
    for (const char letter : left) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < right.size(); ++i) {
            const std::size_t substituted = diagonal + (std::tolower(letter) == std::tolower(right[i]) ? 0 : 1);
            diagonal = std::exchange(row[i + 1], std::min({substituted, row[i] + 1, row[i + 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

bool is_plain_name(std::string_view name) {
    const auto allowed = [](unsigned char letter) { return std::isalnum(letter) || letter == '-' || letter == '_'; };
    return !name.empty() && name.size() <= kLongestName && std::isalpha(static_cast<unsigned char>(name[0])) &&
           std::ranges::all_of(name, allowed);
}

std::string join(const std::vector<std::string>& texts, std::string_view separator) {
    std::string joined;
    for (const std::string& text : texts) joined.append(&text == texts.data() ? "" : separator).append(text);
    return joined;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
    const std::string* nearest = nullptr;
    std::size_t least = std::max<std::size_t>(2, name.size() / 3) + 1;
    for (const std::string& candidate : known) {
        const bool is_abbreviation = name.size() > 3 && candidate.starts_with(name);
        const std::size_t distance = is_abbreviation ? 2 : edit_distance(name.substr(0, 4 * kLongestName), candidate);
        if (distance < least) least = distance, nearest = &candidate;
    }
    if (nearest) return fmt::format("; did you mean '{}'?", *nearest);
    constexpr std::size_t kMostListed = 12;
    return known.empty() || known.size() > kMostListed ? "" : "; the choices are " + join(known);
}

}  // namespace magloom::host
