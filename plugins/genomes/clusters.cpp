#include "clusters.hpp"

#include <algorithm>

namespace magloom::genomes {
namespace {

/// Links count for no more than this: many of them between two clusters may all come from one shared repeat.
constexpr float kMostLinkOdds = 9;
/// Repeats that have drifted apart pass for homologs, so parts of one genome repel each other by up to this much.
constexpr float kParalogOddsPerBase = 4e-6F;
constexpr float kEqualDepthOdds = 0.5F;
/// Parts of one genome lie at the expected squared distance times a log-normal factor of this spread.
constexpr float kDistanceSpread = 0.36F;
/// A cluster of this size may well be a whole genome, which then has no other part.
constexpr float kSmallGenome = 1.3e6F;
constexpr float kWholeGenomeOdds = 4;
/// No genome stretches more than this in any direction.
constexpr float kMostStretch = 20;
/// Below this share of the other cluster's variance, a cluster's own hardly counts, stretched or not.
constexpr float kNegligibleVariance = 0.1F;
constexpr std::size_t kMembersSampled = 32;

}  // namespace

Clusters::Clusters(const Profiles& items, std::vector<Members> members)
    : items_(items), members_(std::move(members)), pooled_(items.pool(members_)) {}

void Clusters::merge(std::size_t kept, std::size_t absorbed) {
    pooled_.absorb(kept, absorbed);
    members_[kept].append_range(members_[absorbed]);
    members_[absorbed] = {};
}

float Clusters::merge_odds(std::size_t first, std::size_t second, float link) const {
    const float odds = odds_without_composition(first, second, link);
    return odds + composition_odds(first, second, odds);
}

float Clusters::odds_without_composition(std::size_t first, std::size_t second, float link) const {
    const float smaller = std::max(std::min(pooled_.sizes[first], pooled_.sizes[second]), 1.0F);
    float odds = link > 0 ? kMostLinkOdds * (1 - std::exp(-link / kMostLinkOdds))
                          : std::min(link + smaller * kParalogOddsPerBase, 0.F);
    const float smallness = kSmallGenome / smaller;
    odds -= kWholeGenomeOdds / (1 + smallness * smallness * smallness * smallness);
    if (const View& view = pooled_.depth(); view.knows(first) && view.knows(second)) {
        const float variance = view.variance(first) + view.variance(second) + 2 * view.drift;
        odds += view.scatter.log_kernel(view.residual(first, view, second).distance / variance) + kEqualDepthOdds;
    }
    return odds;
}

/// Stretches take long to measure, so they are left out where even the greatest could not make the odds favourable.
float Clusters::composition_odds(std::size_t first, std::size_t second, float other_odds) const {
    const View& view = pooled_.composition();
    if (!view.knows(first) || !view.knows(second)) return 0;
    const float distance = view.residual(first, view, second).distance;
    const float first_variance = view.variance(first) + view.drift;
    const float second_variance = view.variance(second) + view.drift;
    // An agreement as loose as that of two pieces of this length is as likely to be with a relative as not.
    const float telling_length = items_.founding_size / 4;
    const float closeness = -std::log((first_variance + second_variance) * telling_length);
    const auto odds_at = [&](float first_stretch, float second_stretch) {
        const float expected =
            (first_stretch * first_variance + second_stretch * second_variance) * view.scatter.dimensions;
        const float excess = std::log(std::max(distance / expected, 1.0F)) / kDistanceSpread;
        return closeness - excess * excess / 2;
    };
    const auto most_stretch = [&](std::size_t cluster, float share) {
        return share < kNegligibleVariance ? 1 : std::min(kMostStretch, static_cast<float>(members_[cluster].size()));
    };
    const float first_most = most_stretch(first, first_variance / second_variance);
    const float second_most = most_stretch(second, second_variance / first_variance);
    const float hope = odds_at(first_most, second_most);
    if (hope + other_odds < 0) return hope;
    if (distance == 0) return odds_at(1, 1);
    return odds_at(first_most > 1 ? std::min(first_most, stretch_toward(first, second)) : 1,
                   second_most > 1 ? std::min(second_most, stretch_toward(second, first)) : 1);
}

/// The variance of the cluster's members along the line to the other, over that of a typical genome.
float Clusters::stretch_toward(std::size_t cluster, std::size_t other) const {
    constexpr float kPriorMembers = 4;
    const Matrix& centres = pooled_.composition().means;
    const Spread spread = spread_toward(items_.composition(), members_[cluster], centres.row(cluster),
                                        centres.row(other), {.pieces = kMembersSampled});
    return std::max((spread.squares + kPriorMembers) / (spread.count + kPriorMembers), 1.0F);
}

}  // namespace magloom::genomes
