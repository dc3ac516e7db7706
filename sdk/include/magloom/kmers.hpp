#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>

#include "magloom/packed_sequence.hpp"

/// A k-mer is coded like a packed sequence: two bits a base, the first base in the lowest bits.
namespace magloom {

/// The low 2k bits. k is 1 to 32.
constexpr std::uint64_t kmer_mask(unsigned k) { return ~std::uint64_t{0} >> (64 - 2 * k); }

constexpr std::uint64_t reverse_complement(std::uint64_t kmer, unsigned k) {
    kmer = std::byteswap(~kmer);
    kmer = (kmer >> 4 & 0x0f0f0f0f0f0f0f0f) | (kmer & 0x0f0f0f0f0f0f0f0f) << 4;
    kmer = (kmer >> 2 & 0x3333333333333333) | (kmer & 0x3333333333333333) << 2;
    return kmer >> (64 - 2 * k);
}

/// One code for a k-mer and its reverse complement.
constexpr std::uint64_t canonical(std::uint64_t kmer, unsigned k) {
    return std::min(kmer, reverse_complement(kmer, k));
}

inline std::string spell_kmer(std::uint64_t kmer, unsigned k) {
    std::string letters(k, ' ');
    for (unsigned i = 0; i < k; ++i) letters[i] = "ACGT"[kmer >> (2 * i) & 3];
    return letters;
}

/// The alphabetically first of the two strands, as other tools list k-mers.
inline std::string spell_canonical(std::uint64_t kmer, unsigned k) {
    return std::min(spell_kmer(kmer, k), spell_kmer(reverse_complement(kmer, k), k));
}

/// Calls visit(forward, reverse_complement, position) for every k-mer free of N, from left to right.
template <class Visit>
void for_each_kmer(const PackedSequence& sequence, unsigned k, Visit visit) {
    const std::uint64_t mask = kmer_mask(k);
    const unsigned top = 2 * (k - 1);
    for (const Stretch& stretch : sequence.stretches) {
        std::uint64_t forward = 0;
        std::uint64_t reverse = 0;
        for (std::uint32_t position = stretch.begin; position < stretch.end; ++position) {
            const std::uint64_t base = sequence.base(position);
            forward = forward >> 2 | base << top;
            reverse = (reverse << 2 | (3 - base)) & mask;
            if (position + 1 >= stretch.begin + k) visit(forward, reverse, position + 1 - k);
        }
    }
}

}  // namespace magloom
