#include "naming.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <set>

namespace magloom::results {

Labels name_bins(const Items& items, const Labels& bins, const std::vector<std::string>& reserved,
                 const std::string& prefix) {
    require_rows("bins", bins.size(), items.size());
    Labels named = bins;
    named.drop_empty_groups();
    const std::size_t count = named.group_count();
    named.names.resize(count);
    std::vector<std::uint64_t> bases(count);
    for (std::size_t item = 0; item < items.size(); ++item) {
        if (named.groups[item] != Labels::kNone) bases[named.groups[item]] += items.lengths[item];
    }
    std::vector<std::int32_t> order(count);
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::int32_t bin) { return bases[bin]; });

    std::set<std::string> taken(reserved.begin(), reserved.end());
    taken.insert(named.names.begin(), named.names.end());
    std::vector<std::int32_t> rank(count);
    std::vector<std::string> names;
    std::size_t number = 0;
    for (const auto bin : order) {
        std::string name = named.names[bin];
        while (name.empty()) {
            name = fmt::format("bin_{:03}", ++number);
            if (taken.contains(name)) name.clear();
        }
        std::ranges::replace_if(name, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
        rank[bin] = static_cast<std::int32_t>(names.size());
        names.push_back(prefix.empty() ? name : fmt::format("{}_{}", prefix, name));
    }
    named.names = std::move(names);
    for (auto& group : named.groups) {
        if (group != Labels::kNone) group = rank[group];
    }
    return named;
}

std::vector<std::string> file_stems(const std::vector<std::string>& names) {
    constexpr std::size_t kLongest = 200;
    const auto is_unsafe = [](unsigned char letter) {
        return !std::isalnum(letter) && letter != '.' && letter != '-' && letter != '_';
    };
    const auto folded = [](std::string text) {
        for (char& letter : text) letter = static_cast<char>(std::tolower(letter));
        return text;
    };
    std::map<std::string, std::size_t> last_number;
    std::vector<std::string> stems;
    for (const std::string& name : names) {
        std::string safe = name.empty() ? "bin" : name.substr(0, kLongest);
        std::ranges::replace_if(safe, is_unsafe, '_');
        if (safe[0] == '.' || safe[0] == '-') safe[0] = '_';  // It would be hidden, or taken for a flag.
        std::string stem = safe;
        while (!last_number.emplace(folded(stem), 1).second)
            stem = fmt::format("{}_{}", safe, ++last_number[folded(safe)]);
        stems.push_back(stem);
    }
    return stems;
}

}  // namespace magloom::results
