#include "duplicates.hpp"

#include <fmt/core.h>

namespace magloom::sequences {

// Two renamed rows cannot meet: what follows the last '_' is the number, and what precedes it the old name.
StringTable make_distinct(const StringTable& names, const NameIndex& index) {
    std::vector<std::uint32_t> last_number(names.size(), 1);
    StringTable distinct;
    for (std::uint32_t row = 0; row < names.size(); ++row) {
        std::string name(names[row]);
        const std::uint32_t first = *index.find(name);
        while (first != row && index.find(name)) name = fmt::format("{}_{}", names[row], ++last_number[first]);
        distinct.push_back(name);
    }
    return distinct;
}

}  // namespace magloom::sequences
