#include "spread.hpp"

#include <algorithm>
#include <cmath>

#include "magloom/parallel.hpp"
#include "tally.hpp"

namespace magloom::groups {
namespace {

/// Reads of a genome overlap by chance even at a depth of 0.1. Reads that only look alike, as junk does, never do.
constexpr double kLeastOverlappingShare = 0.05;

/// Neighbouring groups err together, and a chimera can fool them all, so shares of the vote overstate. The constants
/// were fitted on simulated communities of 20 and 100 species.
float calibrated(float share) {
    constexpr float kTemper = 0.7F;
    constexpr float kSurest = 0.998F;
    const float in_favour = std::pow(share, kTemper);
    return std::min(in_favour / (in_favour + std::pow(std::max(1 - share, 0.0F), kTemper)), kSurest);
}

struct Overlapping {
    double bases = 0;
    double overlapping_bases = 0;

    void add(const Items& reads, const Graph& overlaps, std::size_t read) {
        bases += reads.lengths[read];
        overlapping_bases += overlaps.degree(read) > 0 ? reads.lengths[read] : 0;
    }
    double share() const { return bases > 0 ? overlapping_bases / bases : 0; }
};

/// Empties the bins of junk. In a shallow sample they cannot be told from those of genomes, and stay.
void drop_junk_bins(const Items& reads, const Graph& overlaps, Labels& bins) {
    if (overlapping_share(reads, overlaps) < kShallowShare) return;
    std::vector<Overlapping> tallies(bins.group_count());
    for (std::size_t read = 0; read < reads.size(); ++read) {
        if (bins.groups[read] != Labels::kNone) tallies[bins.groups[read]].add(reads, overlaps, read);
    }
    const std::uint8_t junk = bins.reason_code("like other reads that overlap nothing");
    for (std::size_t read = 0; read < reads.size(); ++read) {
        if (bins.groups[read] == Labels::kNone || tallies[bins.groups[read]].share() >= kLeastOverlappingShare)
            continue;
        bins.groups[read] = Labels::kNone;
        bins.confidence[read] = NAN;
        bins.reasons[read] = junk;
    }
}

}  // namespace

double overlapping_share(const Items& reads, const Graph& overlaps) {
    Overlapping tally;
    for (std::size_t read = 0; read < reads.size(); ++read) tally.add(reads, overlaps, read);
    return tally.share();
}

Labels spread_bins(const Items& reads, const Graph& overlaps, const Labels& groups, const Labels& group_bins,
                   float least_confidence) {
    Labels bins(reads.size());
    bins.reasons = groups.reasons;
    bins.reason_texts = groups.reason_texts;
    bins.confidence.assign(reads.size(), NAN);
    const std::uint8_t by_overlaps = bins.reason_code("overlaps");
    const std::uint8_t by_composition = bins.reason_code("composition alone");
    const std::uint8_t stray = bins.reason_code("fits no bin");
    const std::uint8_t torn = bins.reason_code("fits several bins");

    parallel_chunks(reads.size(), 4096, [&](std::size_t begin, std::size_t end) {
        Tally votes;
        for (std::size_t read = begin; read < end; ++read) {
            if (groups.groups[read] == Labels::kNone) continue;
            float total = 0;
            const auto vote = [&](std::size_t voter, float weight) {
                const std::int32_t group = groups.groups[voter];
                if (group == Labels::kNone) return;
                const bool rated = !group_bins.confidence.empty() && !std::isnan(group_bins.confidence[group]);
                votes.add(group_bins.groups[group], weight * (rated ? group_bins.confidence[group] : 1));
                total += weight;
            };
            // Squared weights let the long overlaps outvote the many short ones of a repeat.
            for (auto edge = overlaps.offsets[read]; edge < overlaps.offsets[read + 1]; ++edge) {
                vote(overlaps.targets[edge], overlaps.weights[edge] * overlaps.weights[edge]);
            }
            vote(read, total > 0 ? total / 2 : 1);

            const auto [bin, weight] = votes.take_heaviest(Labels::kNone);
            const float confidence = calibrated(weight / total);
            if (bin == Labels::kNone || confidence < least_confidence) {
                bins.reasons[read] = bin == Labels::kNone ? stray : torn;
                continue;
            }
            bins.groups[read] = bin;
            bins.confidence[read] = confidence;
            bins.reasons[read] = overlaps.degree(read) > 0 ? by_overlaps : by_composition;
        }
    });
    drop_junk_bins(reads, overlaps, bins);
    bins.drop_empty_groups();
    return bins;
}

}  // namespace magloom::groups
