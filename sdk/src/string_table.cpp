#include "magloom/string_table.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <utility>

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
    bool ends_at(std::uint32_t entry, const StringTable& names) const {
        return entry == kEmpty || ((entry & ~mask_) == tag_ && names[entry & mask_] == name_);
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

std::size_t slots_for(std::size_t rows) { return std::bit_ceil(2 * rows + 2); }

}  // namespace

NameIndex::NameIndex(const StringTable& names) : names_(&names), slots_(slots_for(names.size()), kEmpty) {
    parallel_chunks(names.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        std::array<Probe, 32> probes;  // Their slots are fetched together.
        std::size_t fresh = 0;
        for (std::size_t first = begin; first < end; first += probes.size()) {
            const std::size_t count = std::min(probes.size(), end - first);
            for (std::size_t i = 0; i < count; ++i) {
                probes[i] = Probe(names[first + i], slots_.size());
                __builtin_prefetch(&slots_[probes[i].slot()], 1);
            }
            for (std::size_t i = 0; i < count; ++i) fresh += insert(probes[i], first + i, names, slots_) ? 1 : 0;
        }
        std::atomic_ref(used_) += fresh;
    });
}

std::size_t NameIndex::slot_of(std::string_view name) const {
    Probe probe(name, slots_.size());
    while (!probe.ends_at(slots_[probe.slot()], *names_)) probe.step();
    return probe.slot();
}

std::optional<std::uint32_t> NameIndex::find(std::string_view name) const {
    const std::uint32_t entry = slots_[slot_of(name)];
    return entry == kEmpty ? std::nullopt : std::optional<std::uint32_t>(entry & (slots_.size() - 1));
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
