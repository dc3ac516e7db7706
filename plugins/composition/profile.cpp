#include "profile.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

#include "magloom/kmer_tally.hpp"
#include "magloom/kmers.hpp"

namespace magloom::composition {
namespace {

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
    void add(std::span<const std::uint32_t> counts, std::vector<std::uint64_t>& sums) const {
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
        KmerTally tally(k);
        std::vector<std::uint64_t> sums;
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (among && among->groups[batch.first + i] == Labels::kNone) continue;
            sums.clear();
            columns.add(tally.count(batch[i]), sums);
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
        KmerTally tally(k);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const std::int32_t group = groups.groups[batch.first + i];
            if (group == Labels::kNone) continue;
            const auto counts = tally.count(batch[i]);
            Pool& pool = pools[group];
            const std::scoped_lock lock(pool.mutex);
            columns.add(counts, pool.counts);
            if (--pool.awaited == 0) Columns::write(std::exchange(pool.counts, {}), profiles.row(group));
        }
    });
    return profiles;
}

}  // namespace magloom::composition
