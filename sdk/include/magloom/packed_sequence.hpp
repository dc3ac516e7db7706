#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace magloom {

/// The half-open range of a run of bases that are all A, C, G or T.
struct Stretch {
    std::uint32_t begin;
    std::uint32_t end;
};

/// A view of a sequence at two bits a base: A=0, C=1, G=2, T=3, with base i in bits 2i and 2i+1 of the little-endian
/// stream. Bits outside the stretches mean nothing. Vector code may read kPaddingWords past the last word.
struct PackedSequence {
    static constexpr std::size_t kPaddingWords = 16;

    const std::uint64_t* words;
    std::uint32_t length;
    std::span<const Stretch> stretches;

    unsigned base(std::uint32_t position) const { return words[position / 32] >> (position % 32 * 2) & 3; }

    /// The bases from `position` on, of which the first 29 are valid. Mask it to get a k-mer.
    std::uint64_t window(std::uint32_t position) const {
        std::uint64_t bits = 0;
        std::memcpy(&bits, reinterpret_cast<const char*>(words) + position / 4, sizeof bits);
        return bits >> (position % 4 * 2);
    }
};

/// What packing saw of a sequence's letters.
struct BaseTally {
    std::uint32_t known = 0;  ///< A, C, G, T or U.
    std::uint32_t gc = 0;
    /// The first character that is neither a letter nor one of "-.*", or null.
    const char* illegal = nullptr;
};

/// Consecutive packed sequences, and their storage.
class PackedBatch {
public:
    /// Packs letters of either case; U is T, and any other letter is N.
    BaseTally add(std::string_view bases);
    /// Hides the last sequence's bases from k-mer loops. It keeps its place and its length.
    void mask_last();
    /// Empties the batch, and keeps its memory.
    void clear();

    std::size_t size() const { return entries_.size(); }
    PackedSequence operator[](std::size_t index) const {
        const Entry& entry = entries_[index];
        return {words_.data() + entry.first_word, entry.length,
                std::span(stretches_).subspan(entry.first_stretch, entry.stretch_count)};
    }

    /// The item number of the batch's first sequence.
    std::size_t first = 0;

private:
    friend class Reads;
    struct Entry {
        std::uint32_t first_word, length, first_stretch, stretch_count;
    };
    std::vector<Entry> entries_;
    std::vector<Stretch> stretches_;
    std::vector<std::uint64_t> words_;
};

}  // namespace magloom
