#include "magloom/string_table.hpp"

#include <bit>
#include <utility>

namespace magloom {
namespace {
constexpr std::uint32_t kEmpty = UINT32_MAX;
}

NameIndex::NameIndex(const StringTable& names) : names_(&names), slots_(std::bit_ceil(2 * names.size() + 2), kEmpty) {
    for (std::size_t row = 0; row < names.size(); ++row) add(static_cast<std::uint32_t>(row));
}

std::size_t NameIndex::slot_of(std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>{}(name)&mask;
    while (slots_[slot] != kEmpty && (*names_)[slots_[slot]] != name) slot = (slot + 1) & mask;
    return slot;
}

std::optional<std::uint32_t> NameIndex::find(std::string_view name) const {
    const std::uint32_t row = slots_[slot_of(name)];
    return row == kEmpty ? std::nullopt : std::optional(row);
}

void NameIndex::add(std::uint32_t row) {
    if (2 * (used_ + 1) > slots_.size()) {
        for (const auto moved : std::exchange(slots_, std::vector(2 * slots_.size(), kEmpty))) {
            if (moved != kEmpty) slots_[slot_of((*names_)[moved])] = moved;
        }
    }
    std::uint32_t& slot = slots_[slot_of((*names_)[row])];
    if (slot != kEmpty) return;
    slot = row;
    ++used_;
}

}  // namespace magloom
