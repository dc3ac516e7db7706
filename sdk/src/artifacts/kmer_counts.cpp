#include "magloom/artifacts/kmer_counts.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "magloom/parallel.hpp"

namespace magloom {

KmerCounts::KmerCounts(unsigned k, LargeArray<std::uint16_t> table) : k_(k), table_(std::move(table)) {}

KmerCounts::KmerCounts(unsigned k, std::span<const std::uint32_t> occurrences) : k_(k), sorted_(occurrences.size()) {
    constexpr std::size_t kBucketSize = 16;
    const unsigned slot_bits = 2 * k - 1;
    bucket_shift_ = slot_bits - std::min<unsigned>(slot_bits, std::bit_width(occurrences.size() / kBucketSize));
    bucket_begins_.resize((slot_count(k) >> bucket_shift_) + 1);
    for (const auto slot : occurrences) ++bucket_begins_[slot >> bucket_shift_];
    std::partial_sum(bucket_begins_.begin(), bucket_begins_.end(), bucket_begins_.begin());
    for (const auto slot : occurrences) sorted_[--bucket_begins_[slot >> bucket_shift_]] = slot;
    parallel_chunks(bucket_begins_.size() - 1, 1024, [&](std::size_t begin, std::size_t end) {
        for (auto i = begin; i < end; ++i)
            std::sort(sorted_.data() + bucket_begins_[i], sorted_.data() + bucket_begins_[i + 1]);
    });
}

std::uint16_t KmerCounts::count_occurrences(std::uint32_t slot) const {
    const std::uint32_t* const bucket = &bucket_begins_[slot >> bucket_shift_];
    const auto [first, last] = std::equal_range(sorted_.data() + bucket[0], sorted_.data() + bucket[1], slot);
    return static_cast<std::uint16_t>(std::min<std::ptrdiff_t>(last - first, kMost));
}

void KmerCounts::look_up(std::span<const std::uint32_t> slots, std::span<std::uint16_t> counts) const {
    if (table_.size() == 0) {
        std::ranges::transform(slots, counts.begin(), [&](std::uint32_t slot) { return count_occurrences(slot); });
        return;
    }
    constexpr std::size_t kAhead = 96;
    const std::uint16_t* const table = table_.data();
    for (std::size_t i = 0; i < slots.size(); ++i) {
        if (i + kAhead < slots.size()) __builtin_prefetch(table + slots[i + kAhead], 0, 1);
        counts[i] = table[slots[i]];
    }
}

void KmerCounts::for_each(const std::function<void(std::uint32_t, std::uint16_t)>& visit, std::uint32_t begin,
                          std::uint32_t end) const {
    for (std::uint32_t slot = begin; slot < std::min<std::size_t>(end, table_.size()); ++slot) {
        if (table_[slot] != 0) visit(slot, table_[slot]);
    }
    for (std::size_t i = std::ranges::lower_bound(sorted_, begin) - sorted_.begin();
         i < sorted_.size() && sorted_[i] < end; ++i) {
        if (i == 0 || sorted_[i] != sorted_[i - 1]) visit(sorted_[i], count_occurrences(sorted_[i]));
    }
}

}  // namespace magloom
