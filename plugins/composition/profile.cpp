#include "profile.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "magloom/kmers.hpp"

namespace magloom::composition {
namespace {

/// Counts (k+1)-mers at every second base. Each holds two k-mers, which halves the increments that bound the speed.
class PairCounter {
public:
    explicit PairCounter(unsigned k) : k_(k), kmers_(kmer_mask(k) + 1), pairs_(kTables * 4 * kmers_.size()) {}

    /// The count of each k-mer on the forward strand, until the next call.
    const std::vector<std::uint32_t>& count(const PackedSequence& sequence) {
        std::ranges::fill(kmers_, 0);
        bool has_pairs = false;
        for (const Stretch& stretch : sequence.stretches) {
            std::uint32_t position = stretch.begin;
            // For a short stretch, clearing and folding the larger table would cost more than it saves.
            if (stretch.end - position > pairs_.size() / 2) position = count_pairs(sequence, stretch), has_pairs = true;
            for (; position + k_ <= stretch.end; ++position) ++kmers_[sequence.window(position) & kmer_mask(k_)];
        }
        if (has_pairs) fold_pairs();
        return kmers_;
    }

private:
    /// Two tables in turn, so that an increment seldom waits for the one before it.
    static constexpr std::size_t kTables = 2;

    std::uint32_t count_pairs(const PackedSequence& sequence, const Stretch& stretch) {
        constexpr std::uint32_t kStep = 20;  // With k up to 8, this many k-mers fit into one window.
        const std::uint64_t mask = kmer_mask(k_ + 1);
        std::uint32_t* const even = pairs_.data();
        std::uint32_t* const odd = even + mask + 1;
        const std::uint32_t last = stretch.end - k_ + 1;
        std::uint32_t position = stretch.begin;
        for (; position + kStep <= last; position += kStep) {
            const std::uint64_t window = sequence.window(position);
            for (unsigned bit = 0; bit < 2 * kStep; bit += 8) {
                ++even[window >> bit & mask];
                ++odd[window >> (bit + 4) & mask];
            }
        }
        return position;
    }

    void fold_pairs() {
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

    unsigned k_;
    std::vector<std::uint32_t> kmers_;
    std::vector<std::uint32_t> pairs_;
};

}  // namespace

Matrix composition_profiles(const Reads& reads, unsigned k, Context* progress) {
    std::map<std::string, std::uint64_t> columns;
    for (std::uint64_t kmer = 0; kmer <= kmer_mask(k); ++kmer) {
        columns.emplace(spell_canonical(kmer, k), kmer);
    }
    Matrix profiles(reads.size(), columns.size(), Matrix::kMissing);
    std::vector<std::pair<std::uint64_t, std::uint64_t>> strands;
    for (const auto& [name, kmer] : columns) {
        profiles.column_names.push_back(name);
        strands.emplace_back(kmer, reverse_complement(kmer, k));
    }

    if (progress) progress->start_progress("profiling composition", reads.batch_count());
    reads.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        PairCounter counter(k);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const auto& counts = counter.count(batch[i]);
            const auto total = static_cast<float>(std::reduce(counts.begin(), counts.end()));
            if (total == 0) continue;
            float* share = profiles.row(batch.first + i).data();
            for (const auto& [forward, reverse] : strands) {
                *share++ = static_cast<float>(counts[forward] + (forward == reverse ? 0 : counts[reverse])) / total;
            }
        }
        if (progress) progress->advance(1);
    });
    return profiles;
}

}  // namespace magloom::composition
