#include "magloom/kmer_tally.hpp"

#include <algorithm>

#include "magloom/kmers.hpp"

namespace magloom {
namespace {

/// With k up to 8, this many k-mers fit into one window.
constexpr std::uint32_t kStep = 20;

}  // namespace

KmerTally::KmerTally(unsigned k) : k_(k), kmers_(kmer_mask(k) + 1), pairs_(8 * kmers_.size()) {}

std::span<const std::uint32_t> KmerTally::count(const PackedSequence& sequence, std::uint32_t begin,
                                                std::uint32_t end) {
    std::ranges::fill(kmers_, 0);
    bool has_pairs = false;
    for (const Stretch& stretch : sequence.stretches) {
        std::uint32_t first = std::max(begin, stretch.begin);
        const std::uint32_t stop = std::min(end, stretch.end);
        if (stop < first + k_) continue;
        const std::uint32_t last = stop - k_ + 1;
        // For a short stretch, clearing and folding the larger table would cost more than it saves.
        if (last - first > pairs_.size() / 2) {
            first = count_pairs(sequence, first, last);
            has_pairs = true;
        }
        count_singly(sequence, first, last);
    }
    if (has_pairs) fold_pairs();
    return kmers_;
}

/// Takes the k-mers that start in [first, last) a window at a time, and returns where it stopped.
std::uint32_t KmerTally::count_pairs(const PackedSequence& sequence, std::uint32_t first, std::uint32_t last) {
    const std::uint64_t mask = kmer_mask(k_ + 1);
    std::uint32_t* const even = pairs_.data();
    std::uint32_t* const odd = even + mask + 1;
    for (; first + kStep <= last; first += kStep) {
        const std::uint64_t window = sequence.window(first);
        for (unsigned bit = 0; bit < 2 * kStep; bit += 8) {
            ++even[window >> bit & mask];
            ++odd[window >> (bit + 4) & mask];
        }
    }
    return first;
}

void KmerTally::count_singly(const PackedSequence& sequence, std::uint32_t first, std::uint32_t last) {
    const std::uint64_t mask = kmer_mask(k_);
    for (; first < last; first += kStep) {
        std::uint64_t window = sequence.window(first);
        for (std::uint32_t left = std::min(kStep, last - first); left > 0; --left, window >>= 2)
            ++kmers_[window & mask];
    }
}

void KmerTally::fold_pairs() {
    const std::size_t size = kmers_.size();
    std::uint32_t* const pairs = pairs_.data();
    for (std::size_t pair = 0; pair < 4 * size; ++pair) pairs[pair] += pairs[4 * size + pair];
    for (std::size_t kmer = 0; kmer < size; ++kmer) {
        const std::uint32_t as_first =
            pairs[kmer] + pairs[size + kmer] + pairs[2 * size + kmer] + pairs[3 * size + kmer];
        const std::uint32_t as_second =
            pairs[4 * kmer] + pairs[4 * kmer + 1] + pairs[4 * kmer + 2] + pairs[4 * kmer + 3];
        kmers_[kmer] += as_first + as_second;
    }
    std::ranges::fill(pairs_, 0);
}

}  // namespace magloom
