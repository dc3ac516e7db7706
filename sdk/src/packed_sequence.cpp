#include "magloom/packed_sequence.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "packed_sequence.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Packs `size` letters, a multiple of 64. Returns how many are G or C, or -1 if any is not A, C, G or T.
int pack_letters(const char* letters, std::size_t size, std::uint64_t* words) {
    const hn::CappedTag<std::uint32_t, 16> quads;  // Four letters a lane.
    const hn::Rebind<std::uint8_t, decltype(quads)> bytes;
    const auto each = [&](std::uint32_t byte) { return hn::Set(quads, byte * 0x01010101U); };
    auto mismatch = hn::Zero(quads);
    for (std::size_t at = 0; at < size; at += 4 * hn::Lanes(quads)) {
        const auto text = hn::LoadU(quads, reinterpret_cast<const std::uint32_t*>(letters + at));
        const auto bit1 = hn::ShiftRight<1>(text);
        const auto bit2 = hn::ShiftRight<2>(text);
        // In ASCII, bits 1-2 xor bits 2-3 number A, C, G and T from 0 to 3, in either case.
        const auto codes = (bit1 ^ bit2) & each(3);
        // Bits 1-2 tell the four apart, and bit 5 is the case. The rest are 0x41, or 0x41 ^ 0x11 for T.
        const auto is_t = hn::AndNot(bit1, bit2) & each(1);
        mismatch = mismatch | (text ^ each(0x41) ^ is_t ^ hn::ShiftLeft<4>(is_t));
        const auto packed = hn::ShiftRight<24>(codes * hn::Set(quads, 0x01041040));
        hn::StoreU(hn::U8FromU32(packed), bytes, reinterpret_cast<std::uint8_t*>(words) + at / 4);
    }
    if (!hn::AllTrue(quads, (mismatch & each(0xd9)) == hn::Zero(quads))) return -1;
    int gc = 0;
    for (std::size_t i = 0; i < size / 32; ++i) gc += std::popcount((words[i] ^ words[i] >> 1) & 0x5555555555555555);
    return gc;
}

}  // namespace magloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom {
HWY_EXPORT(pack_letters);

namespace {

/// Grows the last stretch of the sequence whose stretches start at `first`, or starts another.
void add_stretch(std::vector<Stretch>& stretches, std::size_t first, std::uint32_t begin, std::uint32_t end) {
    if (stretches.size() > first && stretches.back().end == begin) {
        stretches.back().end = end;
    } else {
        stretches.push_back({begin, end});
    }
}

}  // namespace

BaseTally PackedBatch::add(std::string_view bases) {
    constexpr std::uint32_t kStep = 64;
    constexpr std::uint32_t kBlock = 64 * kStep;  // One N sends only this many bases down the slow path.
    const auto length = static_cast<std::uint32_t>(bases.size());
    const std::size_t first_word = words_.empty() ? 0 : words_.size() - PackedSequence::kPaddingWords;
    const std::size_t first_stretch = stretches_.size();
    words_.resize(first_word + (length + 31) / 32 + PackedSequence::kPaddingWords);

    BaseTally tally;
    std::array<char, kStep> tail;
    for (std::uint32_t begin = 0, end = 0; begin < length; begin = end) {
        const char* letters = bases.data() + begin;
        std::uint32_t size = std::min(kBlock, (length - begin) / kStep * kStep);
        end = size == 0 ? length : begin + size;
        if (size == 0) {
            std::fill(std::copy(letters, bases.data() + length, tail.begin()), tail.end(), 'A');
            letters = tail.data();
            size = kStep;
        }
        if (const int gc = HWY_DYNAMIC_DISPATCH(pack_letters)(letters, size, &words_[first_word + begin / 32]);
            gc >= 0) {
            tally.gc += gc;
            add_stretch(stretches_, first_stretch, begin, end);
            continue;
        }
        for (std::uint32_t at = begin; at < end; ++at) {
            const int letter = std::toupper(static_cast<unsigned char>(bases[at]));
            const bool strong = letter == 'C' || letter == 'G';
            tally.gc += strong ? 1 : 0;
            if (strong || letter == 'A' || letter == 'T' || letter == 'U') {
                add_stretch(stretches_, first_stretch, at, at + 1);
            } else if (!tally.illegal && !std::isalpha(letter) && letter != '-' && letter != '.' && letter != '*') {
                tally.illegal = &bases[at];
            }
        }
    }
    for (const Stretch& stretch : std::span(stretches_).subspan(first_stretch))
        tally.known += stretch.end - stretch.begin;
    entries_.push_back({static_cast<std::uint32_t>(first_word), length, static_cast<std::uint32_t>(first_stretch),
                        static_cast<std::uint32_t>(stretches_.size() - first_stretch)});
    return tally;
}

void PackedBatch::mask_last() {
    stretches_.resize(entries_.back().first_stretch);
    entries_.back().stretch_count = 0;
}

void PackedBatch::clear() {
    entries_.clear();
    stretches_.clear();
    words_.clear();
}

}  // namespace magloom
#endif
