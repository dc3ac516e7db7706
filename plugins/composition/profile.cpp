#include "profile.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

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

/// Turns counts on the forward strand into the shares of canonical k-mers.
class Columns {
public:
    explicit Columns(unsigned k) {
        std::map<std::string, std::uint64_t> columns;
        for (std::uint64_t kmer = 0; kmer <= kmer_mask(k); ++kmer) columns.emplace(spell_canonical(kmer, k), kmer);
        for (const auto& [name, kmer] : columns) {
            names_.push_back(name);
            strands_.emplace_back(kmer, reverse_complement(kmer, k));
        }
    }

    Matrix missing_rows(std::size_t count) const {
        Matrix profiles(count, names_.size(), Matrix::kMissing);
        profiles.column_names = names_;
        return profiles;
    }

    /// Adds the counts of both strands to `sums`, which may be empty.
    void add(const std::vector<std::uint32_t>& counts, std::vector<std::uint64_t>& sums) const {
        sums.resize(strands_.size());
        std::uint64_t* sum = sums.data();
        for (const auto& [forward, reverse] : strands_)
            *sum++ += counts[forward] + (forward == reverse ? 0 : counts[reverse]);
    }

    static void write(const std::vector<std::uint64_t>& sums, std::span<float> row) {
        const auto total = static_cast<float>(std::reduce(sums.begin(), sums.end()));
        if (total == 0) return;
        std::ranges::transform(sums, row.begin(), [&](std::int64_t sum) { return static_cast<float>(sum) / total; });
    }

private:
    std::vector<std::string> names_;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> strands_;
};

}  // namespace

Matrix composition_profiles(const Reads& reads, unsigned k, const Labels* among, Context* progress) {
    const Columns columns(k);
    Matrix profiles = columns.missing_rows(reads.size());
    if (progress) progress->start_progress("profiling composition", reads.batch_count());
    reads.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        PairCounter counter(k);
        std::vector<std::uint64_t> sums;
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (among && among->groups[batch.first + i] == Labels::kNone) continue;
            sums.clear();
            columns.add(counter.count(batch[i]), sums);
            Columns::write(sums, profiles.row(batch.first + i));
        }
        if (progress) progress->advance(1);
    });
    return profiles;
}

Matrix pooled_profiles(const Reads& reads, const Labels& groups, unsigned k) {
    /// A group holds counts only from its first sequence to its last.
    struct Pool {
        std::mutex mutex;
        std::size_t awaited = 0;
        std::vector<std::uint64_t> counts;
    };
    std::vector<Pool> pools(groups.group_count());
    for (const std::int32_t group : groups.groups) {
        if (group != Labels::kNone) ++pools[group].awaited;
    }
    const Columns columns(k);
    Matrix profiles = columns.missing_rows(pools.size());
    reads.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        PairCounter counter(k);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const std::int32_t group = groups.groups[batch.first + i];
            if (group == Labels::kNone) continue;
            const auto& counts = counter.count(batch[i]);
            Pool& pool = pools[group];
            const std::scoped_lock lock(pool.mutex);
            columns.add(counts, pool.counts);
            if (--pool.awaited == 0) Columns::write(std::exchange(pool.counts, {}), profiles.row(group));
        }
    });
    return profiles;
}

}  // namespace magloom::composition
