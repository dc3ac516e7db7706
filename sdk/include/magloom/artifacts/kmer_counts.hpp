#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "magloom/artifact.hpp"
#include "magloom/kmers.hpp"
#include "magloom/large_array.hpp"

namespace magloom {

/// Numbers the canonical k-mers of an odd k without gaps. The middle base is A or C on exactly one strand, so that
/// strand's code is taken, less the one bit that is then always 0: the high bit of the middle base, which is bit k.
constexpr std::uint32_t kmer_slot(std::uint64_t kmer, unsigned k) {
    // Chosen by a mask, since a branch would be wrong half the time.
    const std::uint64_t strand = kmer ^ ((kmer ^ reverse_complement(kmer, k)) & -(kmer >> k & 1));
    return static_cast<std::uint32_t>((strand & ((1U << k) - 1)) | strand >> (k + 1) << k);
}

constexpr std::uint64_t kmer_of_slot(std::uint64_t slot, unsigned k) {
    return (slot & ((1U << k) - 1)) | slot >> k << (k + 1);
}

constexpr std::size_t slot_count(unsigned k) { return std::size_t{1} << (2 * k - 1); }

/// How often each canonical k-mer occurs, up to kMost. k is odd and at most 15.
class KmerCounts {
public:
    static constexpr std::string_view type_id = "magloom.kmer-counts/1";
    static constexpr std::uint16_t kMost = UINT16_MAX;

    /// From a counter for each slot.
    KmerCounts(unsigned k, LargeArray<std::uint16_t> table);
    /// From the slot of each occurrence, in any order: for an input too small to be worth a table.
    KmerCounts(unsigned k, std::span<const std::uint32_t> occurrences);

    unsigned k() const { return k_; }
    /// Ask for thousands at a time: the waits for memory then overlap.
    void look_up(std::span<const std::uint32_t> slots, std::span<std::uint16_t> counts) const;
    /// Visits the k-mers that occur, by rising slot, from slot `begin` to before `end`.
    void for_each(const std::function<void(std::uint32_t slot, std::uint16_t count)>& visit, std::uint32_t begin = 0,
                  std::uint32_t end = UINT32_MAX) const;

private:
    std::uint16_t count_occurrences(std::uint32_t slot) const;

    unsigned k_;
    LargeArray<std::uint16_t> table_;
    std::vector<std::uint32_t> sorted_;
    std::vector<std::uint32_t> bucket_begins_;  ///< Into sorted_, by a slot's high bits.
    unsigned bucket_shift_ = 0;
};

}  // namespace magloom
