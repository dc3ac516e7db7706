#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/packed_sequence.hpp"

namespace magloom {

/// Counts short k-mers, for composition. Keep one for many sequences, and one for each thread.
class KmerTally {
public:
    /// k is at most 8.
    explicit KmerTally(unsigned k);

    /// The count of each k-mer that lies wholly within [begin, end) on the forward strand, until the next call.
    std::span<const std::uint32_t> count(const PackedSequence& sequence, std::uint32_t begin = 0,
                                         std::uint32_t end = UINT32_MAX);

private:
    std::uint32_t count_pairs(const PackedSequence& sequence, std::uint32_t first, std::uint32_t last);
    void count_singly(const PackedSequence& sequence, std::uint32_t first, std::uint32_t last);
    void fold_pairs();

    unsigned k_;
    std::vector<std::uint32_t> kmers_;
    /// Counts of (k+1)-mers at every second base. Each holds two k-mers, which halves the increments that bound the
    /// speed. There are two tables, used in turn, so that an increment seldom waits for the one before it.
    std::vector<std::uint32_t> pairs_;
};

}  // namespace magloom
