#include "sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "magloom/kmers.hpp"
#include "magloom/random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sketch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::overlaps::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint64_t, 8>;

/// Each half of a Lane holds `bits` at its low end. Moves those of the high half down to follow those of the low.
template <class Lane>
HWY_INLINE void join_halves(hn::Vec<Words>& bases, hn::Vec<Words>& bits) {
    constexpr int kHalf = 4 * sizeof(Lane);
    const hn::Repartition<Lane, Words> lanes;
    const auto low = [&](auto both) { return hn::BitCast(lanes, both) & hn::Set(lanes, (Lane{1} << kHalf) - 1); };
    const auto high = [&](auto both) { return hn::ShiftRight<kHalf>(hn::BitCast(lanes, both)); };
    bases = hn::BitCast(Words(), low(bases) | high(bases) << low(bits));
    bits = hn::BitCast(Words(), low(bits) + high(bits));
}

/// Moves the bases that differ from the one before to the low end of their word, and counts their bits. It reads
/// words[-1]. The instruction pext would do it, but takes hundreds of cycles on AMD processors before Zen 3.
HWY_INLINE void collapse_words(const std::uint64_t* words, std::uint64_t* kept, std::uint64_t* kept_bits) {
    const Words lanes;
    const hn::Repartition<std::uint8_t, Words> bytes;
    const auto word = hn::LoadU(lanes, words);
    const auto change = word ^ (hn::ShiftLeft<2>(word) | hn::ShiftRight<62>(hn::LoadU(lanes, words - 1)));
    const auto starts = (change | hn::ShiftRight<1>(change)) & hn::Set(lanes, 0x5555555555555555);
    const auto keep = hn::BitCast(bytes, starts | hn::ShiftLeft<1>(starts));
    auto four = hn::BitCast(bytes, word) & keep;
    for (const std::uint8_t base : {0x10, 0x04, 0x01}) {
        const auto below = hn::Set(bytes, base - 1);
        const auto without = (four & below) | hn::AndNot(below, hn::ShiftRight<2>(four));
        four = hn::IfThenElse(hn::TestBit(keep, hn::Set(bytes, base)), four, without);
    }
    auto bases = hn::BitCast(lanes, four);
    auto bits = hn::BitCast(lanes, hn::PopulationCount(keep));
    join_halves<std::uint16_t>(bases, bits);
    join_halves<std::uint32_t>(bases, bits);
    join_halves<std::uint64_t>(bases, bits);
    hn::StoreU(bases, lanes, kept);
    hn::StoreU(bits, lanes, kept_bits);
}

/// Writes the first base of every run, and returns their number. `collapsed` needs a word to spare.
std::uint32_t collapse_runs(const std::uint64_t* words, std::uint32_t length, std::uint64_t* collapsed) {
    constexpr std::size_t kBlock = 64;
    std::array<std::uint64_t, 1 + kBlock> block{~words[0] << 62};  // After the word before it.
    std::array<std::uint64_t, kBlock> kept;
    std::array<std::uint64_t, kBlock> kept_bits;
    std::uint64_t pending = 0;
    std::uint64_t bits = 0;
    for (std::size_t done = 0; done < length; done += 32 * kBlock, block[0] = block.back()) {
        const std::size_t bases = std::min(length - done, 32 * kBlock);
        const std::size_t count = (bases + 31) / 32;
        std::copy_n(words + done / 32, count, &block[1]);
        if (const unsigned used = bases % 32 * 2; used > 0) {  // The last run is drawn out to the end of its word.
            std::uint64_t& last = block[count];
            last = (last & kmer_mask(used / 2)) | (last >> (used - 2) & 3) * 0x5555555555555555 << used;
        }
        for (std::size_t i = 0; i < count; i += hn::Lanes(Words()))
            collapse_words(&block[1 + i], &kept[i], &kept_bits[i]);
        for (std::size_t i = 0; i < count; bits += kept_bits[i++]) {
            const unsigned used = bits % 64;
            pending |= kept[i] << used;
            collapsed[bits / 64] = pending;
            pending = used + kept_bits[i] >= 64 ? kept[i] >> 1 >> (63 - used) : pending;
        }
    }
    collapsed[bits / 64] = pending;
    return bits / 2;
}

/// Sets bit i of chosen[block] if the 15-mer at base 16 * block + i hashes below `threshold`. A lane follows a block.
void choose_cores(const std::uint64_t* words, std::size_t blocks, std::uint32_t threshold, std::uint16_t* chosen) {
    const hn::CappedTag<std::uint32_t, 16> lanes;
    const hn::Rebind<std::uint16_t, decltype(lanes)> half_lanes;
    const hn::RebindToSigned<decltype(lanes)> signed_lanes;
    const auto* halves = reinterpret_cast<const std::uint32_t*>(words);
    const auto core_mask = hn::Set(lanes, kmer_mask(15));
    const auto base_mask = hn::Set(lanes, 3);
    const auto multiplier = hn::Set(lanes, 0x9e3779b1);
    const auto limit = hn::Set(lanes, threshold);
    for (std::size_t block = 0; block < blocks; block += hn::Lanes(lanes)) {
        auto forward = hn::LoadU(lanes, halves + block);
        auto following = hn::LoadU(lanes, halves + block + 1);
        auto reverse = hn::Zero(lanes);
        auto rest = forward;
        for (int i = 0; i < 15; ++i, rest = hn::ShiftRight<2>(rest)) {
            reverse = hn::Or(hn::ShiftLeft<2>(reverse), hn::AndNot(rest, base_mask));
        }
        auto flags = hn::Zero(lanes);
        for (int i = 0; i < 16; ++i) {
            const auto hash = hn::Mul(hn::Min(hn::And(forward, core_mask), hn::And(reverse, core_mask)), multiplier);
            flags = hn::Or(hn::ShiftRight<1>(flags), hn::IfThenElseZero(hn::Lt(hash, limit), hn::Set(lanes, 0x8000)));
            reverse = hn::Or(hn::ShiftLeft<2>(reverse), hn::ShiftRight<30>(hn::Not(forward)));
            forward = hn::Or(hn::ShiftRight<2>(forward), hn::ShiftLeft<30>(following));
            following = hn::ShiftRight<2>(following);
        }
        hn::StoreU(hn::DemoteTo(half_lanes, hn::BitCast(signed_lanes, flags)), half_lanes, chosen + block);
    }
}

/// Lists the set bits, and returns their number. It writes four entries at a time, to spare branches.
std::size_t list_positions(const std::uint16_t* chosen, std::size_t blocks, std::uint32_t* positions) {
    std::size_t count = 0;
    for (std::size_t block = 0; block < blocks; block += 4) {
        std::uint64_t flags = 0;
        std::memcpy(&flags, chosen + block, sizeof flags);
        std::uint32_t* next = positions + count;
        count += std::popcount(flags);
        do {
            for (int i = 0; i < 4; ++i, flags &= flags - 1) *next++ = 16 * block + std::countr_zero(flags);
        } while (flags != 0);
    }
    return count;
}

}  // namespace magloom::overlaps::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom::overlaps {
namespace {

HWY_EXPORT(collapse_runs);
HWY_EXPORT(choose_cores);
HWY_EXPORT(list_positions);

constexpr unsigned kLongestPeriod = 6;

bool is_tandem_repeat(std::uint64_t kmer, unsigned k) {
    bool periodic = false;
    // A period that fits also fits when doubled, and collapsed reads have no period of one.
    for (unsigned period = kLongestPeriod / 2 + 1; period <= kLongestPeriod; ++period) {
        periodic |= (kmer & kmer_mask(k - period)) == kmer >> (2 * period);
    }
    return periodic;
}

template <class Value>
void grow(std::vector<Value>& buffer, std::size_t size) {
    if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

void Sketcher::load(const PackedSequence& read, std::uint32_t max_length) {
    grow(words_, read.length / 32 + 1 + PackedSequence::kPaddingWords);
    length_ = read.stretches.empty() ? 0 : HWY_DYNAMIC_DISPATCH(collapse_runs)(read.words, read.length, words_.data());
    length_ = std::min(length_, max_length);
}

const std::vector<Seed>& Sketcher::seeds(const SketchPlan& plan) {
    seeds_.clear();
    const unsigned k = plan.k;
    if (length_ < k) return seeds_;

    // A k-mer is chosen by its central 15 bases, which fit a 32-bit lane.
    const std::uint32_t flank = (k - SketchPlan::kShortest) / 2;
    const std::size_t blocks = (length_ + 63) / 64 * 4;
    grow(chosen_, blocks + 16);
    grow(positions_, 16 * blocks + 4);
    const auto threshold = static_cast<std::uint32_t>(plan.density * UINT32_MAX);
    HWY_DYNAMIC_DISPATCH(choose_cores)(words_.data(), blocks, threshold, chosen_.data());
    const std::size_t count = HWY_DYNAMIC_DISPATCH(list_positions)(chosen_.data(), blocks, positions_.data());

    const PackedSequence read = collapsed();
    const std::uint32_t last_start = length_ - k;
    seeds_.resize(count);
    Seed* next = seeds_.data();
    for (const std::uint32_t core : std::span(positions_).first(count)) {
        const std::uint32_t start = core - flank;
        if (start > last_start) continue;  // A core too near the left end wraps around.
        const std::uint64_t forward = read.window(start) & kmer_mask(k);
        const std::uint64_t reverse = reverse_complement(forward, k);
        *next = {mix64(std::min(forward, reverse)), start, reverse < forward};
        next += is_tandem_repeat(forward, k) ? 0 : 1;
    }
    seeds_.resize(next - seeds_.data());
    return seeds_;
}

}  // namespace magloom::overlaps
#endif
