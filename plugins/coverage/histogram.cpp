#include "histogram.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "magloom/parallel.hpp"

namespace magloom::coverage {
namespace {

/// The counts of the k-mers of some sequences, fetched in one go.
class Lookup {
public:
    void clear() {
        slots_.clear();
        ends_.assign(1, 0);
    }

    void add(const PackedSequence& sequence, unsigned k, unsigned stride) {
        for (const Stretch& stretch : sequence.stretches) {
            if (stretch.end - stretch.begin < k) continue;
            const std::size_t first = slots_.size();
            slots_.resize(first + (stretch.end - stretch.begin - k) / stride + 1);
            std::uint32_t position = stretch.begin;
            for (std::uint32_t& slot : std::span(slots_).subspan(first)) {
                slot = kmer_slot(sequence.window(position) & kmer_mask(k), k);
                position += stride;
            }
        }
        ends_.push_back(slots_.size());
    }

    void fetch(const KmerCounts& counts) {
        counts_.resize(slots_.size());
        counts.look_up(slots_, counts_);
    }

    std::span<const std::uint16_t> counts_of(std::size_t sequence) const {
        return std::span(counts_).subspan(ends_[sequence], ends_[sequence + 1] - ends_[sequence]);
    }

private:
    std::vector<std::uint32_t> slots_;
    std::vector<std::uint16_t> counts_;
    std::vector<std::size_t> ends_ = {0};
};

/// Evenly spaced counts of a read, sorted.
class SortedSample {
public:
    explicit SortedSample(std::span<const std::uint16_t> counts) : size_(std::min(counts.size(), values_.size())) {
        std::array<std::uint16_t, kSize> sample{};
        for (std::size_t i = 0; i < size_; ++i) sample[i] = counts[i * counts.size() / size_];
        // Ranking by comparison with all others is vectorised, and beats a sort's wrongly predicted branches.
        std::array<std::uint8_t, kSize> equal_before{};
        for (std::size_t i = 0; i < size_; ++i) {
            std::uint16_t rank = 0;
            for (const auto other : sample) rank += other > sample[i] ? 1 : 0;
            values_[size_ - 1 - rank - equal_before[rank]++] = sample[i];
        }
    }

    /// Even in a noisy read, the top eighth of the k-mers is mostly free of errors.
    std::uint16_t high() const { return values_[size_ * 7 / 8]; }
    std::span<const std::uint16_t> values() const { return {values_.data(), size_}; }

private:
    static constexpr std::size_t kSize = 64;
    std::array<std::uint16_t, kSize> values_{};
    std::size_t size_;
};

void fill_histogram(std::span<const std::uint16_t> counts, std::span<const std::uint8_t> bar_of,
                    std::span<float> shares) {
    // Runs of equal counts would make each increment wait for the last, were there only one tally.
    constexpr std::size_t kTallies = 4;
    std::array<std::array<std::uint32_t, kTallies>, UINT8_MAX + 1> tallies;
    std::fill_n(tallies.begin(), shares.size(), std::array<std::uint32_t, kTallies>{});
    for (std::size_t i = 0; i < counts.size(); ++i) ++tallies[bar_of[counts[i]]][i % kTallies];
    for (std::size_t bar = 0; bar < shares.size(); ++bar) {
        const auto& tally = tallies[bar];
        shares[bar] = static_cast<float>(tally[0] + tally[1] + tally[2] + tally[3]) / static_cast<float>(counts.size());
    }
}

}  // namespace

float estimate_depth(std::span<const std::uint16_t> counts) {
    const SortedSample sample(counts);
    const auto all = sample.values();
    // The genome's own count is the fullest range from a count to its double. Errors crowd the low ranges, which the
    // logarithm discounts. Repeats, and k-mers that other genomes share by chance, are spread thinly over the high
    // ones.
    int peak = 1;
    float best = 0;
    for (std::size_t begin = 0, end = 0; begin < all.size(); ++begin) {
        if (all[begin] < 2 || (begin > 0 && all[begin] == all[begin - 1])) continue;
        while (end < all.size() && all[end] <= 2 * all[begin]) ++end;
        const int middle = all[(begin + end - 1) / 2];
        const float weight = static_cast<float>(end - begin) * std::log(static_cast<float>(middle));
        if (weight <= best) continue;
        best = weight;
        peak = middle;
    }
    if (peak == 1) return 1;
    const auto sound = static_cast<float>(all.end() - std::ranges::upper_bound(all, std::max(1, peak / 3)));
    return static_cast<float>(peak - 1) * static_cast<float>(all.size()) / sound;
}

unsigned fitting_width(const Reads& reads, const KmerCounts& counts, unsigned bars) {
    constexpr std::size_t kReadsSampled = 1000;
    constexpr unsigned kStride = 16;
    std::vector<std::uint16_t> peaks(std::min(kReadsSampled, reads.size()));
    parallel_chunks(peaks.size(), 50, [&](std::size_t begin, std::size_t end) {
        ReadCursor cursor(reads);
        Lookup lookup;
        for (std::size_t i = begin; i < end; ++i) {
            lookup.add(cursor[i * reads.size() / peaks.size()], counts.k(), kStride);
        }
        lookup.fetch(counts);
        for (std::size_t i = begin; i < end; ++i) peaks[i] = SortedSample(lookup.counts_of(i - begin)).high();
    });
    std::erase(peaks, 0);
    if (peaks.empty()) return 1;
    std::ranges::sort(peaks);
    const unsigned reach = peaks[peaks.size() * 95 / 100] * 5U / 4;
    return std::min((reach + bars - 1) / bars, HistogramOptions().width);
}

Coverage coverage_histograms(const Reads& reads, const KmerCounts& counts, const HistogramOptions& options,
                             Context* progress) {
    std::vector<std::uint8_t> bar_of(KmerCounts::kMost + 1);
    for (unsigned count = 1; count < bar_of.size(); ++count)
        bar_of[count] = std::min((count - 1) / options.width, options.bars - 1);

    Coverage coverage{Matrix(reads.size(), options.bars, Matrix::kMissing), Matrix(reads.size(), 1, Matrix::kMissing)};
    PerWorker<Lookup> lookups;
    if (progress) progress->start_progress("looking up k-mers", reads.batch_count());
    reads.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        Lookup& lookup = lookups.local();
        lookup.clear();
        for (std::size_t i = 0; i < batch.size(); ++i) lookup.add(batch[i], counts.k(), options.stride);
        lookup.fetch(counts);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (lookup.counts_of(i).empty()) continue;
            fill_histogram(lookup.counts_of(i), bar_of, coverage.histograms.row(batch.first + i));
            coverage.depths(batch.first + i, 0) = estimate_depth(lookup.counts_of(i));
        }
        if (progress) progress->advance(1);
    });
    return coverage;
}

}  // namespace magloom::coverage
