#include "slots.hpp"

#include <algorithm>
#include <array>

#include "magloom/kmers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "slots.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::kmers::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Writes the slots of the k-mers that start in [begin, end), and up to 15 more. `begin` is a multiple of 4, so one
/// load holds 32 bases: all those of 16 k-mers.
void compute_slots(const PackedSequence& sequence, std::uint32_t begin, std::uint32_t end, unsigned k,
                   std::uint32_t* slots) {
    constexpr std::uint32_t kPerLoad = 16;
    const hn::CappedTag<std::uint32_t, kPerLoad> lanes;
    const auto mask = hn::Set(lanes, kmer_mask(k));
    const auto middle = hn::Set(lanes, 1U << k);
    const auto below_middle = hn::Set(lanes, (1U << k) - 1);
    for (std::uint32_t position = begin; position < end; position += kPerLoad) {
        const std::uint64_t forward_bases = sequence.window(position);
        // The last of the 16 k-mers is the first of this strand.
        const std::uint64_t reverse_bases = reverse_complement(forward_bases, 32) >> (2 * (32 - k - (kPerLoad - 1)));
        for (std::uint32_t first = 0; first < kPerLoad; first += hn::Lanes(lanes), slots += hn::Lanes(lanes)) {
            const auto shift = hn::ShiftLeft<1>(hn::Iota(lanes, first));
            const auto back_shift = hn::Set(lanes, 30) - shift;
            // A shift by 32 is undefined, so the high half takes 2 bits of its shift in advance.
            const auto forward =
                (hn::Set(lanes, forward_bases) >> shift) | (hn::Set(lanes, forward_bases >> 32 << 2) << back_shift);
            const auto reverse =
                (hn::Set(lanes, reverse_bases) >> back_shift) | (hn::Set(lanes, reverse_bases >> 32 << 2) << shift);
            const auto strand = hn::IfThenElse(hn::TestBit(forward, middle), reverse, forward) & mask;
            hn::StoreU((strand & below_middle) | hn::AndNot(below_middle, hn::ShiftRight<1>(strand)), lanes, slots);
        }
    }
}

}  // namespace magloom::kmers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom::kmers {
HWY_EXPORT(compute_slots);

void for_each_slot_run(const PackedBatch& batch, unsigned k,
                       const std::function<void(std::span<const std::uint32_t>)>& visit) {
    constexpr std::uint32_t kRun = 1024;
    std::array<std::uint32_t, kRun> slots;
    for (std::size_t i = 0; i < batch.size(); ++i) {
        const PackedSequence sequence = batch[i];
        for (const Stretch& stretch : sequence.stretches) {
            for (std::uint32_t begin = stretch.begin, end = 0; begin + k <= stretch.end; begin = end) {
                const std::uint32_t aligned = begin / 4 * 4;
                end = std::min(aligned + kRun, stretch.end - k + 1);
                HWY_DYNAMIC_DISPATCH(compute_slots)(sequence, aligned, end, k, slots.data());
                visit(std::span(slots).subspan(begin - aligned, end - begin));
            }
        }
    }
}

}  // namespace magloom::kmers
#endif
