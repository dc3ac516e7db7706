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

Clusters::Clusters(const Profiles& items, std::span<const std::int32_t> groups)
    : items_(items), telling_length_(items.founding_size() / 4), pooled_(items.pool(groups)), members_(pooled_.size()) {
    for (std::uint32_t item = 0; item < groups.size(); ++item) members_[groups[item]].push_back(item);
}

void Clusters::merge(std::size_t kept, std::size_t absorbed) {
    pooled_.absorb(kept, absorbed);
    members_[kept].insert(members_[kept].end(), members_[absorbed].begin(), members_[absorbed].end());
    members_[absorbed] = {};
}

float Clusters::rough_odds(std::size_t first, std::size_t second) const {
    const float odds = odds_without_composition(first, second, 0);
    return odds + composition_odds(first, second, odds, false);
}

float Clusters::merge_odds(std::size_t first, std::size_t second, float link) const {
    const float odds = odds_without_composition(first, second, link);
    return odds + composition_odds(first, second, odds, true);
}

float Clusters::odds_without_composition(std::size_t first, std::size_t second, float link) const {
    const float smaller = std::max(std::min(pooled_.sizes[first], pooled_.sizes[second]), 1.0F);
    float odds = link > 0 ? kMostLinkOdds * (1 - std::exp(-link / kMostLinkOdds))
                          : std::min(link + smaller * kParalogOddsPerBase, 0.F);
    const float smallness = kSmallGenome / smaller;
    odds -= kWholeGenomeOdds / (1 + smallness * smallness * smallness * smallness);
    if (const View& view = pooled_.depth; view.weights[first] > 0 && view.weights[second] > 0) {
        const float variance = 1 / view.weights[first] + 1 / view.weights[second] + 2 * kDepthFloor;
        odds += depth_agreement(squared_distance(view.means.row(first), view.means.row(second)), variance,
                                view.means.columns) +
                kEqualDepthOdds;
    }
    return odds;
}

/// Stretches take long to measure, so they are left out where even the greatest could not make the odds favourable.
float Clusters::composition_odds(std::size_t first, std::size_t second, float other_odds, bool exact) const {
    const View& view = pooled_.composition;
    if (view.weights[first] == 0 || view.weights[second] == 0) return 0;
    const float distance = squared_distance(view.means.row(first), view.means.row(second));
    const float first_variance = 1 / view.weights[first] + kCompositionFloor;
    const float second_variance = 1 / view.weights[second] + kCompositionFloor;
    const float closeness = -std::log((first_variance + second_variance) * telling_length_);
    const auto odds_at = [&](float first_stretch, float second_stretch) {
        const float expected = (first_stretch * first_variance + second_stretch * second_variance) *
                               static_cast<float>(view.means.columns);
        const float excess = std::log(std::max(distance / expected, 1.0F)) / kDistanceSpread;
        return closeness - excess * excess / 2;
    };
    const auto most_stretch = [&](std::size_t cluster, float share) {
        return share < kNegligibleVariance ? 1 : std::min(kMostStretch, static_cast<float>(members_[cluster].size()));
    };
    const float first_most = most_stretch(first, first_variance / second_variance);
    const float second_most = most_stretch(second, second_variance / first_variance);
    const float hope = odds_at(first_most, second_most);
    if (hope + other_odds < 0) return exact ? hope : -INFINITY;
    if (!exact || distance == 0) return odds_at(1, 1);
    return odds_at(first_most > 1 ? std::min(first_most, stretch_toward(first, second, distance)) : 1,
                   second_most > 1 ? std::min(second_most, stretch_toward(second, first, distance)) : 1);
}

/// The variance of the cluster's members along the line to the other, over that of a typical genome. Each genome
/// varies in directions of its own, and a gap in such a direction means less.
float Clusters::stretch_toward(std::size_t cluster, std::size_t other, float distance) const {
    constexpr float kPriorMembers = 4;
    const auto& members = members_[cluster];
    if (members.size() < 2) return 1;
    const View& view = items_.composition;
    const auto centre = pooled_.composition.means.row(cluster);
    const auto far_centre = pooled_.composition.means.row(other);
    float squares = kPriorMembers;
    float count = kPriorMembers;
    for (std::size_t i = 0; i < members.size(); i += members.size() / kMembersSampled + 1, ++count) {
        squares +=
            view.weights[members[i]] * squared_offset_along(view.means.row(members[i]), centre, far_centre, distance);
    }
    return std::max(squares / count, 1.0F);
}

}  // namespace magloom::genomes
