#include "gap.hpp"

#include <algorithm>

namespace magloom::contigs {
namespace {

constexpr std::size_t kMaxWitnesses = 150;
constexpr std::size_t kMinWitnesses = 8;
constexpr float kWitnessedShare = 0.6F;
/// A group much wider than the model is a mixture, which must not swallow its neighbours for that reason.
constexpr float kMaxExcess = 4;
/// The distance that noise puts between two centres is itself uncertain, which matters when they rest on few contigs.
constexpr float kChanceDoubt = 0.1F;

/// The variance of contigs along a unit vector. A few of them are not believed over the model.
float spread_along(const View& view, const Members& contigs, std::span<const float> centre,
                   std::span<const float> axis) {
    constexpr float kModelContigs = 3;
    float count = 0;
    float precision = 0;
    float squares = 0;
    for (const auto contig : contigs) {
        if (!view.knows(contig)) continue;
        const auto point = view.points.row(contig);
        float offset = 0;
        for (std::size_t i = 0; i < axis.size(); ++i) offset += (point[i] - centre[i]) * axis[i];
        ++count;
        precision += 1 / view.variance(contig);
        squares += std::min(offset * offset / view.variance(contig), 4 * kMaxExcess);
    }
    if (count == 0) return 0;
    return std::min(kMaxExcess, (squares + kModelContigs) / (count + kModelContigs)) * count / precision;
}

float gap_in(const Features& features, ViewKind kind, const Outline& first, const Outline& second) {
    if (first.centre.precision[kind] == 0 || second.centre.precision[kind] == 0) return 0;
    const View& view = features.views[kind];
    const auto& from = first.centre.position[kind];
    const auto& to = second.centre.position[kind];
    const float distance = squared_distance(from, to);
    const float by_chance = view.dimensions * (1 / first.centre.precision[kind] + 1 / second.centre.precision[kind]);
    if (distance <= by_chance) return 0;

    std::vector<float> axis(from.size());
    for (std::size_t i = 0; i < axis.size(); ++i) axis[i] = (to[i] - from[i]) / std::sqrt(distance);
    const float spread =
        (spread_along(view, first.witnesses, from, axis) + spread_along(view, second.witnesses, to, axis)) / 2;
    return (distance - by_chance) / (spread + view.drift + kChanceDoubt * by_chance);
}

}  // namespace

Outline outline(const Features& features, Members anchors) {
    std::ranges::sort(anchors, std::greater<>(),
                      [&](std::uint32_t contig) { return std::pair(features.lengths[contig], contig); });
    Outline result;
    result.bases = static_cast<float>(features.bases(anchors));
    float seen = 0;
    for (const auto contig : anchors) {
        if (seen < result.bases / 2) result.n50 = static_cast<float>(features.lengths[contig]);
        const std::size_t count = result.witnesses.size();
        if (count < kMinWitnesses || (count < kMaxWitnesses && seen < kWitnessedShare * result.bases)) {
            result.witnesses.push_back(contig);
        }
        seen += static_cast<float>(features.lengths[contig]);
    }
    result.centre = fit_centre(features, result.witnesses);
    return result;
}

float depth_coincidence(const Features& features, const Outline& guest, const Outline& host) {
    float total = 0;
    for (const auto contig : guest.witnesses) {
        for (const auto kind : {kAbundance, kProfile}) total += log_odds_in(features, kind, contig, host.centre);
    }
    return total / static_cast<float>(guest.witnesses.size());
}

Gap gap_between(const Features& features, const Outline& first, const Outline& second) {
    return {gap_in(features, kComposition, first, second),
            gap_in(features, kAbundance, first, second) + gap_in(features, kProfile, first, second)};
}

}  // namespace magloom::contigs
