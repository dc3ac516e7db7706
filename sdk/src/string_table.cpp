#include "magloom/string_table.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <span>
#include <utility>

#include "magloom/large_array.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

constexpr std::uint32_t kEmpty = UINT32_MAX;

/// A name's place in a table of open addressing. There are more slots than rows, so a row fits into the bits that
/// number the slots. A slot's higher bits repeat some of the hash, which spares a look at most other names.
class Probe {
public:
    Probe() = default;
    Probe(std::string_view name, std::size_t slot_count) : name_(name), mask_(slot_count - 1) {
        const std::uint64_t hash = XXH3_64bits(name.data(), name.size());
        slot_ = hash & mask_;
        tag_ = static_cast<std::uint32_t>(hash >> 32 & ~mask_);
    }

    std::size_t slot() const { return slot_; }
    void step() { slot_ = (slot_ + 1) & mask_; }
    std::uint32_t entry(std::size_t row) const { return tag_ | static_cast<std::uint32_t>(row); }
    /// The row of an entry that may hold the name.
    std::optional<std::uint32_t> candidate(std::uint32_t entry) const {
        return entry != kEmpty && (entry & ~mask_) == tag_ ? std::optional<std::uint32_t>(entry & mask_) : std::nullopt;
    }
    bool ends_at(std::uint32_t entry, const StringTable& names) const {
        const auto row = candidate(entry);
        return row ? names[*row] == name_ : entry == kEmpty;
    }

private:
    std::string_view name_;
    std::size_t mask_ = 0;
    std::size_t slot_ = 0;
    std::uint32_t tag_ = 0;
};

/// Returns whether the name is new. Threads may insert at once: of equal names, the lowest row stays.
bool insert(Probe probe, std::size_t row, const StringTable& names, std::vector<std::uint32_t>& slots) {
    for (;; probe.step()) {
        const std::atomic_ref slot(slots[probe.slot()]);
        for (std::uint32_t held = slot.load(std::memory_order_relaxed); probe.ends_at(held, names);) {
            if (held <= probe.entry(row)) return false;
            if (slot.compare_exchange_weak(held, probe.entry(row), std::memory_order_relaxed)) return held == kEmpty;
        }
    }
}

std::optional<std::uint32_t> look_up(Probe probe, const StringTable& names, const std::vector<std::uint32_t>& slots) {
    while (!probe.ends_at(slots[probe.slot()], names)) probe.step();
    return probe.candidate(slots[probe.slot()]);
}

/// Calls visit(first_row, probes) on all threads for a few dozen names at a time, whose slots are fetched together.
template <class Visit>
void for_each_group(const StringTable& names, const std::vector<std::uint32_t>& slots, Visit visit) {
    parallel_chunks(names.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        std::array<Probe, 64> probes;
        for (std::size_t first = begin; first < end; first += probes.size()) {
            const std::span group(probes.data(), std::min(probes.size(), end - first));
            for (std::size_t i = 0; i < group.size(); ++i) {
                group[i] = Probe(names[first + i], slots.size());
                __builtin_prefetch(&slots[group[i].slot()]);
            }
            visit(first, group);
        }
    });
}

std::size_t slots_for(std::size_t rows) { return std::bit_ceil(2 * rows + 2); }

}  // namespace

StringTable StringTable::join(const std::vector<const StringTable*>& parts) {
    std::vector<std::size_t> letters = {0}, rows = {0};
    for (const StringTable* part : parts) {
        letters.push_back(letters.back() + part->text_.size());
        rows.push_back(rows.back() + part->size());
    }
    StringTable whole;
    whole.text_.reserve(letters.back());
    detail::claim_pages(whole.text_.data(), letters.back());
    whole.text_.resize(letters.back());
    whole.ends_ = large_vector<std::uint64_t>(rows.back());
    parallel_for(parts.size(), [&](std::size_t i) {
        std::ranges::copy(parts[i]->text_, whole.text_.data() + letters[i]);
        std::ranges::transform(parts[i]->ends_, whole.ends_.data() + rows[i],
                               [&](std::uint64_t end) { return letters[i] + end; });
    });
    return whole;
}

void StringTable::append(const StringTable& more) {
    const std::size_t first = ends_.size();
    ends_.append_range(more.ends_);
    for (std::uint64_t& end : std::span(ends_).subspan(first)) end += text_.size();
    text_ += more.text_;
}

NameIndex::NameIndex(const StringTable& names) : names_(&names), slots_(large_vector(slots_for(names.size()), kEmpty)) {
    std::atomic<std::size_t> repeats = 0;
    for_each_group(names, slots_, [&](std::size_t row, std::span<const Probe> probes) {
        for (const Probe& probe : probes) {
            if (!insert(probe, row++, names, slots_)) ++repeats;
        }
    });
    used_ = names.size() - repeats;
}

std::optional<std::uint32_t> NameIndex::find(std::string_view name) const {
    return look_up(Probe(name, slots_.size()), *names_, slots_);
}

std::vector<std::optional<std::uint32_t>> NameIndex::find_all(const StringTable& names) const {
    auto rows = large_vector<std::optional<std::uint32_t>>(names.size());
    if (names_->empty()) return rows;
    for_each_group(names, slots_, [&](std::size_t row, std::span<Probe> probes) {
        for (Probe& probe : probes) {
            while (slots_[probe.slot()] != kEmpty && !probe.candidate(slots_[probe.slot()])) probe.step();
        }
        for (const Probe& probe : probes) {
            const char* const name = (*names_)[probe.candidate(slots_[probe.slot()]).value_or(0)].data();
            __builtin_prefetch(name);
            __builtin_prefetch(name + 31);  // memcmp loads 32 bytes even of a shorter name.
        }
        for (const Probe& probe : probes) rows[row++] = look_up(probe, *names_, slots_);
    });
    return rows;
}

std::optional<std::uint32_t> NameIndex::first_repeat() const {
    if (used_ == names_->size()) return std::nullopt;
    std::uint32_t row = 0;
    while (find((*names_)[row]) == row) ++row;
    return row;
}

void NameIndex::add(std::uint32_t row) {
    const auto place = [&](std::size_t each) {
        return insert(Probe((*names_)[each], slots_.size()), each, *names_, slots_);
    };
    if (slots_for(row) > slots_.size()) {
        const auto old = std::exchange(slots_, std::vector(slots_for(row), kEmpty));
        for (const std::uint32_t entry : old) {
            if (entry != kEmpty) place(entry & (old.size() - 1));
        }
    }
    used_ += place(row) ? 1 : 0;
}

}  // namespace magloom
