#include "outlines.hpp"

#include <algorithm>

#include "centres.hpp"
#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

constexpr std::size_t kMaxWitnesses = 150;
constexpr std::size_t kMinWitnesses = 8;
constexpr float kWitnessedShare = 0.6F;
/// A group much wider than the model is a mixture, which must not swallow its neighbours for that reason.
constexpr float kMaxExcess = 4;
/// The distance that noise puts between two centres is itself uncertain, which matters when they rest on few contigs.
constexpr float kChanceDoubt = 0.1F;

}  // namespace

Outlines::Outlines(const Features& features, std::span<const Members> groups)
    : features_(features), outlines_(groups.size()) {
    std::ranges::transform(features.views, centres_.begin(),
                           [&](const View& view) { return view.blank(groups.size()); });
    parallel_for(groups.size(), [&](std::size_t group) { redraw(group, groups[group]); });
}

void Outlines::redraw(std::size_t group, Members anchors) {
    const auto& lengths = features_.lengths;
    std::ranges::sort(anchors, std::greater<>(),
                      [&](std::uint32_t contig) { return std::uint64_t{lengths[contig]} << 32 | contig; });
    Outline outline{{}, static_cast<float>(features_.bases(anchors))};
    float seen = 0;
    for (const auto contig : anchors) {
        if (seen < outline.bases / 2) outline.n50 = static_cast<float>(lengths[contig]);
        const std::size_t count = outline.witnesses.size();
        if (count < kMinWitnesses || (count < kMaxWitnesses && seen < kWitnessedShare * outline.bases)) {
            outline.witnesses.push_back(contig);
        }
        seen += static_cast<float>(lengths[contig]);
    }
    for (std::size_t kind = 0; kind < kViewCount; ++kind) {
        centres_[kind].refit(group, features_.views[kind], outline.witnesses, kReweightings);
    }
    outlines_[group] = std::move(outline);
}

Gap Outlines::gap(std::size_t first, std::size_t second) const {
    return {gap_in(kComposition, first, second), gap_in(kAbundance, first, second) + gap_in(kProfile, first, second)};
}

float Outlines::depth_coincidence(std::size_t guest, std::size_t host) const {
    float total = 0;
    for (const auto contig : outlines_[guest].witnesses) {
        for (const auto kind : {kAbundance, kProfile}) total += log_odds(features_, kind, contig, centres_, host);
    }
    return total / static_cast<float>(outlines_[guest].witnesses.size());
}

float Outlines::gap_in(ViewKind kind, std::size_t first, std::size_t second) const {
    const View& centres = centres_[kind];
    if (!centres.knows(first) || !centres.knows(second)) return 0;
    const float distance = centres.residual(first, centres, second).distance;
    const float by_chance = centres.scatter.dimensions * (centres.variance(first) + centres.variance(second));
    if (distance <= by_chance) return 0;
    const float spread = (variance_toward(kind, first, second) + variance_toward(kind, second, first)) / 2;
    return (distance - by_chance) / (spread + centres.drift + kChanceDoubt * by_chance);
}

/// A few witnesses are not believed over the model.
float Outlines::variance_toward(ViewKind kind, std::size_t group, std::size_t other) const {
    constexpr float kModelContigs = 3;
    const Matrix& centres = centres_[kind].means;
    const Spread spread = spread_toward(features_.views[kind], outlines_[group].witnesses, centres.row(group),
                                        centres.row(other), {.square = 4 * kMaxExcess});
    const float excess = (spread.squares + kModelContigs) / (spread.count + kModelContigs);
    return std::min(kMaxExcess, excess) * spread.count / spread.weight;
}

}  // namespace magloom::contigs
