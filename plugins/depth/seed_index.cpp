#include "seed_index.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "magloom/error.hpp"
#include "magloom/parallel.hpp"

namespace magloom::depth {
namespace {

/// Seeds are at least four bases apart, so their number then fits 32 bits.
constexpr std::uint64_t kMostBases = 16'000'000'000;

/// Calls visit(contig, seeds) for all contigs, in parallel.
template <class Visit>
void for_each_contig(const Reads& bases, Visit visit) {
    PerWorker<std::vector<Seed>> buffers;
    bases.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        std::vector<Seed>& seeds = buffers.local();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            seeds.clear();
            append_seeds(batch[i], 0, seeds);
            visit(batch.first + i, seeds);
        }
    });
}

}  // namespace

SeedIndex::SeedIndex(const Items& contigs, const Reads& bases) {
    // Two to four seeds a slot, which share a cache line.
    slot_shift_ = std::min<unsigned>(kKeyBits, 32 - std::bit_width(bases.known_bases() / 64));
    position_bits_ = contigs.size() == 0 ? 0 : std::bit_width(std::ranges::max(contigs.lengths));
    if (bases.known_bases() > kMostBases || kKeyBits + position_bits_ + std::bit_width(contigs.size()) > 64) {
        throw InputError(
            "the assembly is too large for depth from reads, which takes {} Gbp; drop the shortest contigs",
            kMostBases / 1'000'000'000);
    }
    starts_ = LargeArray<std::uint32_t>(slot_of(UINT32_MAX) + 2);

    // A counting sort: each slot's counter goes up to its size, is summed to its end, and comes down to its start.
    for_each_contig(bases, [&](std::size_t, const std::vector<Seed>& seeds) {
        for (std::size_t i = 0; i < seeds.size(); ++i) {
            if (i + kLead < seeds.size()) __builtin_prefetch(&starts_[slot_of(seeds[i + kLead].key)]);
            std::atomic_ref(starts_[slot_of(seeds[i].key)]).fetch_add(1, std::memory_order_relaxed);
        }
    });
    std::partial_sum(starts_.span().begin(), starts_.span().end(), starts_.data());
    entries_ = LargeArray<std::uint64_t>(std::size_t{starts_.span().back()} + 1);
    PerWorker<std::vector<std::uint32_t>> buffers;
    for_each_contig(bases, [&](std::uint64_t contig, const std::vector<Seed>& seeds) {
        std::vector<std::uint32_t>& places = buffers.local();
        places.resize(seeds.size());
        for (std::size_t i = 0; i < seeds.size(); ++i) {
            if (i + kLead < seeds.size()) __builtin_prefetch(&starts_[slot_of(seeds[i + kLead].key)]);
            places[i] = std::atomic_ref(starts_[slot_of(seeds[i].key)]).fetch_sub(1, std::memory_order_relaxed) - 1;
        }
        // Apart from the loop above, where each atomic step would wait for the store before it.
        for (std::size_t i = 0; i < seeds.size(); ++i) {
            entries_[places[i]] =
                (contig << position_bits_ | seeds[i].position) << kKeyBits | (seeds[i].key & kKeyMask);
        }
    });
}

}  // namespace magloom::depth
