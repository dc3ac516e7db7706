#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "magloom/kmers.hpp"
#include "magloom/random.hpp"
#include "placement.hpp"

/// A seed is a 24-mer whose middle four bases are two purines and then two pyrimidines: about one in sixteen.
/// That word reads the same on both strands, favours no GC content and cannot overlap itself, so seeds are spread more
/// evenly than hashing would. Any change here changes what saved sketches mean: raise kSketchVersion with it.
namespace magloom::depth {

inline constexpr std::uint32_t kSeedLength = 24;

struct Seed {
    std::uint32_t key;  ///< A hash of the canonical 24-mer in the upper 31 bits, and its strand in the lowest.
    std::uint32_t position;

    bool operator==(const Seed&) const = default;
};

/// Appends the seeds from left to right, except those that start within `spacing` bases of the one before.
inline void append_seeds(const PackedSequence& sequence, std::uint32_t spacing, std::vector<Seed>& seeds) {
    constexpr std::uint32_t kWordOffset = kSeedLength / 2 - 2;
    constexpr std::uint32_t kStride = 26;  // A window's 29 bases hold this many words of four.
    constexpr std::uint64_t kLowBits = 0x5555555555555555 & kmer_mask(kStride);
    std::uint32_t earliest = 0;
    for (const Stretch& stretch : sequence.stretches) {
        for (std::uint32_t start = stretch.begin; start + kSeedLength <= stretch.end; start += kStride) {
            // The low bit of a base is set for the pyrimidines, C and T.
            const std::uint64_t bases = sequence.window(start + kWordOffset);
            for (auto found = ~bases & ~bases >> 2 & bases >> 4 & bases >> 6 & kLowBits; found != 0;
                 found &= found - 1) {
                const std::uint32_t position = start + std::countr_zero(found) / 2;
                if (position < earliest || position + kSeedLength > stretch.end) continue;
                earliest = position + spacing;
                const std::uint64_t forward = sequence.window(position) & kmer_mask(kSeedLength);
                const std::uint64_t reverse = reverse_complement(forward, kSeedLength);
                const auto hash = static_cast<std::uint32_t>(mix64(std::min(forward, reverse)));
                seeds.push_back({(hash & ~1U) | (reverse < forward ? 1U : 0U), position});
            }
        }
    }
}

/// Consecutive reads of a sample, each reduced to its length and seeds. The mates of a pair are neighbours.
struct Sketch {
    /// Seeds closer than this share most of their bases, so the second would tell little.
    static constexpr std::uint32_t kSpacing = 10;

    struct Read {
        std::uint32_t length;
        std::uint32_t first_seed;
        std::uint32_t seed_count;
        Mate mate;

        bool operator==(const Read&) const = default;
    };

    void add(const PackedSequence& sequence, Mate mate) {
        const auto first = static_cast<std::uint32_t>(seeds.size());
        append_seeds(sequence, kSpacing, seeds);
        reads.push_back({sequence.length, first, static_cast<std::uint32_t>(seeds.size() - first), mate});
    }
    std::span<const Seed> seeds_of(const Read& read) const {
        return std::span(seeds).subspan(read.first_seed, read.seed_count);
    }
    void clear() {
        reads.clear();
        seeds.clear();
    }

    std::vector<Read> reads;
    std::vector<Seed> seeds;
};

}  // namespace magloom::depth
