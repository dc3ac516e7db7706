#pragma once

#include <algorithm>
#include <cstdint>

#include "magloom/kmers.hpp"

namespace magloom::assembly {

/// Either strand of a packed sequence, read a word at a time.
struct StrandView {
    static constexpr std::uint32_t kWord = 28;

    PackedSequence sequence;
    bool reverse = false;

    std::uint32_t length() const { return sequence.length; }

    /// `width` bases, from 1 to kWord.
    std::uint64_t word(std::uint32_t position, std::uint32_t width) const {
        if (!reverse) return sequence.window(position) & kmer_mask(width);
        return reverse_complement(sequence.window(length() - position - width) & kmer_mask(width), width);
    }
};

/// Compares from the far end, where sequences that branch from one another differ.
inline bool same_bases(const StrandView& first, std::uint32_t first_start, const StrandView& second,
                       std::uint32_t second_start, std::uint32_t count) {
    while (count > 0) {
        const std::uint32_t width = std::min(count, StrandView::kWord);
        count -= width;
        if (first.word(first_start + count, width) != second.word(second_start + count, width)) return false;
    }
    return true;
}

}  // namespace magloom::assembly
