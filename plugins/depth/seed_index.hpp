#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/large_array.hpp"
#include "seeds.hpp"

namespace magloom::depth {

/// Every seed of the contigs, in about ten bytes each.
class SeedIndex {
public:
    SeedIndex(const Items& contigs, const Reads& bases);

    struct Match {
        std::uint32_t contig;
        std::uint32_t position;
        bool reverse;
    };

    /// Calls visit(match) for seeds[index], in no particular order. A seed with dozens of copies tells little, and
    /// finds none. Go through the seeds in order: each call starts fetching what later ones will need.
    template <class Visit>
    void for_each_match(std::span<const Seed> seeds, std::size_t index, Visit visit) const {
        if (index + 2 * kLead < seeds.size()) {
            __builtin_prefetch(&starts_[slot_of(seeds[index + 2 * kLead].key)]);
            const std::size_t soon = slot_of(seeds[index + kLead].key);
            __builtin_prefetch(&entries_[starts_[soon]]);
            __builtin_prefetch(&entries_[starts_[soon + 1]]);
        }
        const std::uint32_t key = seeds[index].key;
        const std::uint32_t begin = starts_[slot_of(key)];
        const std::uint32_t end = starts_[slot_of(key) + 1];
        if (end - begin > kFullestSlot) return;
        for (const std::uint64_t entry : entries_.span().subspan(begin, end - begin)) {
            const std::uint64_t difference = (entry ^ key) & kKeyMask;
            if (difference > 1) continue;
            const std::uint64_t place = entry >> kKeyBits;
            visit(Match{static_cast<std::uint32_t>(place >> position_bits_),
                        static_cast<std::uint32_t>(place & ((std::uint64_t{1} << position_bits_) - 1)),
                        difference == 1});
        }
    }

private:
    // A key's upper bits choose its slot. An entry holds, from the lowest bit up: the key's lower bits, the position
    // and the contig.
    static constexpr unsigned kKeyBits = 12;
    static constexpr std::uint64_t kKeyMask = (1U << kKeyBits) - 1;
    static constexpr std::uint32_t kFullestSlot = 64;
    static constexpr std::size_t kLead = 16;

    std::size_t slot_of(std::uint32_t key) const { return key >> slot_shift_; }

    unsigned slot_shift_;
    unsigned position_bits_;
    LargeArray<std::uint32_t> starts_;
    LargeArray<std::uint64_t> entries_;
};

}  // namespace magloom::depth
