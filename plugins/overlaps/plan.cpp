#include "plan.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "magloom/kmers.hpp"
#include "magloom/parallel.hpp"
#include "magloom/random.hpp"

namespace magloom::overlaps {
namespace {

// A probe is [shared k-mer][the bases after it][slice of the input], so that sorting brings equal ones together.
constexpr unsigned kSharedBases = 23;
constexpr unsigned kCheckedBases = 6;
constexpr unsigned kSliceBits = 3;
constexpr unsigned kSlices = 1 << kSliceBits;
/// Probes are dealt into parts by their shared k-mer, for threads to sort.
constexpr unsigned kParts = 64;
constexpr std::uint64_t kBasesPerSlice = 3'000'000;
/// A k-mer that more probes share is an adapter or a repeat.
constexpr std::ptrdiff_t kMostCopies = 64;
constexpr double kFewestTrials = 50;
constexpr double kErrorRateIfUnknown = 0.06;

using ProbeParts = std::array<std::vector<std::uint64_t>, kParts>;

ProbeParts probe_slice(const Reads& reads, unsigned slice) {
    ProbeParts parts;
    Sketcher sketcher;
    ReadCursor cursor(reads);
    std::uint64_t bases = 0;
    const std::size_t end = reads.size() * (slice + 1) / kSlices;
    for (std::size_t item = reads.size() * slice / kSlices; item < end && bases < kBasesPerSlice; ++item) {
        sketcher.load(cursor[item], kBasesPerSlice);
        const PackedSequence read = sketcher.collapsed();
        bases += read.length;
        for (const Seed& seed : sketcher.seeds({.k = kSharedBases, .density = 1.0 / 16})) {
            if (seed.position + kSharedBases + kCheckedBases > read.length) break;
            const std::uint64_t window = read.window(seed.position);
            const std::uint64_t after = window >> (2 * kSharedBases) & kmer_mask(kCheckedBases);
            const std::uint64_t shared = window & kmer_mask(kSharedBases);
            parts[mix64(shared) % kParts].push_back((shared << (2 * kCheckedBases) | after) << kSliceBits | slice);
        }
    }
    return parts;
}

struct Agreement {
    double agreeing = 0;
    double trials = 0;

    void add(const Agreement& more) {
        agreeing += more.agreeing;
        trials += more.trials;
    }
    /// Errors for each base in both reads together, with the agreement raised by so many standard errors.
    double pair_error_rate(double standard_errors) const {
        const double share = (agreeing + 1) / (trials + 2);
        const double raised = share + standard_errors * std::sqrt(share * (1 - share) / (trials + 2));
        return -std::log(std::min(raised, 1.0)) / kCheckedBases;
    }
};

using SliceAgreements = std::array<Agreement, kSlices>;

/// How often the probes of each slice agree with the others that have their shared k-mer.
SliceAgreements compare_probes(std::vector<std::uint64_t> probes) {
    hwy::Sorter()(probes.data(), probes.size(), hwy::SortAscending());
    SliceAgreements by_slice;
    for (auto first = probes.begin(), last = first; first != probes.end(); first = last) {
        last = std::find_if(first, probes.end(),
                            [&](std::uint64_t probe) { return (probe ^ *first) >> (2 * kCheckedBases + kSliceBits); });
        if (last - first < 2 || last - first > kMostCopies) continue;
        for (const std::uint64_t probe : std::span(first, last)) {
            const auto equal =
                std::count_if(first, last, [&](std::uint64_t other) { return (probe ^ other) < kSlices; });
            by_slice[probe % kSlices].add({static_cast<double>(equal - 1) / static_cast<double>(last - first - 1), 1});
        }
    }
    return by_slice;
}

}  // namespace

double estimate_error_rate(const Reads& reads) {
    std::array<ProbeParts, kSlices> slices;
    parallel_for(kSlices, [&](std::size_t slice) { slices[slice] = probe_slice(reads, slice); });
    std::array<SliceAgreements, kParts> parts;
    parallel_for(kParts, [&](std::size_t part) {
        std::vector<std::uint64_t> probes;
        for (const ProbeParts& slice : slices) probes.append_range(slice[part]);
        parts[part] = compare_probes(std::move(probes));
    });

    Agreement overall;
    SliceAgreements by_slice;
    for (const SliceAgreements& part : parts) {
        for (unsigned slice = 0; slice < kSlices; ++slice) by_slice[slice].add(part[slice]);
    }
    for (const Agreement& slice : by_slice) overall.add(slice);
    if (overall.trials < kFewestTrials) return kErrorRateIfUnknown;

    const double typical = overall.pair_error_rate(0) / 2;
    double worst = typical;
    for (const Agreement& slice : by_slice) worst = std::max(worst, slice.pair_error_rate(3) - typical);
    return worst;
}

SketchPlan plan_sketch(double error_rate, std::uint64_t bases) {
    constexpr double kChanceMatchesPerSeed = 0.2;
    // Longer k-mers tell relatives apart better, so k grows for as long as two reads still share this many of them.
    constexpr double kAmpleSharing = 0.4;
    const auto chance_matches = [&](unsigned k) { return static_cast<double>(bases) / (2 * std::pow(3.0, k - 1)); };
    const auto sharing = [&](unsigned k) { return std::exp(-2 * error_rate * k); };

    unsigned k = SketchPlan::kShortest + 2;
    while (k < SketchPlan::kLongest && (chance_matches(k) > kChanceMatchesPerSeed || sharing(k + 2) > kAmpleSharing)) {
        k += 2;
    }
    return {.k = k, .density = std::min(0.0065 / std::pow(sharing(k), 0.85), 1.0 / 7)};
}

}  // namespace magloom::overlaps
