#include "centres.hpp"

#include <algorithm>
#include <optional>

#include "background.hpp"
#include "magloom/concatenate.hpp"
#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

/// Nothing if the view knows only one of the two, or if little else describes the centre.
std::optional<Residual> residual(const View& view, std::uint32_t contig, const View& centres, std::size_t group,
                                 bool helped_fit) {
    if (!view.knows(contig) || !centres.knows(group)) return {};
    const Residual found = view.residual(contig, centres, group);
    if (!helped_fit) return found;
    const float weight = view.weights[contig];
    const float share = view.scatter.influence(found.distance * weight) * weight * found.pool_variance;
    return share < 0.99F ? std::optional(found.without(share)) : std::nullopt;
}

struct Scatter {
    float counting;
    Residual residual;
};

/// Maximum likelihood for the two parts of the variance, by multiplicative updates that keep both positive.
void fit_noise(Noise& noise, const Student& student, const std::vector<Scatter>& sample) {
    constexpr std::size_t kFewest = 20;
    if (sample.size() < kFewest) return;
    const float min_scale = noise.scale / 10;
    for (int round = 0; round < 25; ++round) {
        std::array<double, 2> seen{};
        std::array<double, 2> expected{};
        for (const auto& [counting, residual] : sample) {
            const float weight = 1 / (noise.scale * counting + noise.floor + residual.pool_variance);
            const float ratio = residual.distance * weight;
            const float excess = ratio / (student.tail + ratio) * (1 + student.tail / student.dimensions);
            seen[0] += excess * counting * weight;
            seen[1] += excess * weight;
            expected[0] += counting * weight;
            expected[1] += weight;
        }
        noise.scale = std::max(min_scale, noise.scale * static_cast<float>(seen[0] / expected[0]));
        noise.floor = std::max(noise.min_floor, noise.floor * static_cast<float>(seen[1] / expected[1]));
    }
}

}  // namespace

Views fit_centres(const Features& features, std::span<const Members> groups) {
    Views centres;
    parallel_for(kViewCount,
                 [&](std::size_t kind) { centres[kind] = features.views[kind].pool(groups, kReweightings); });
    return centres;
}

float log_odds(const Features& features, ViewKind kind, std::uint32_t contig, const Views& centres, std::size_t group,
               bool helped_fit) {
    const View& view = features.views[kind];
    const auto found = residual(view, contig, centres[kind], group, helped_fit);
    if (!found) return 0;
    return view.say * (view.scatter.log_density(found->distance, view.variance(contig) + found->pool_variance) -
                       features.backgrounds[kind][contig]);
}

void calibrate(Features& features, const Grouping& grouping) {
    constexpr std::size_t kSampleSize = 50'000;
    const auto groups = features.anchors(grouping);
    const Views centres = fit_centres(features, groups);
    std::size_t anchor_count = 0;
    for (const auto& members : groups) anchor_count += members.size();
    const std::size_t stride = anchor_count / kSampleSize + 1;

    parallel_for(kViewCount, [&](std::size_t kind) {
        Noise& noise = features.noises[kind];
        std::vector<std::vector<Scatter>> samples(groups.size());
        parallel_for(groups.size(), [&](std::size_t group) {
            std::vector<Scatter> sample;
            for (std::size_t i = 0; i < groups[group].size(); i += stride) {
                const auto contig = groups[group][i];
                const auto found = residual(features.views[kind], contig, centres[kind], group, true);
                // Copies of one sequence, such as a simple repeat, would teach that there is no noise at all.
                if (!found || (kind == kComposition && found->distance < noise.min_floor)) continue;
                sample.push_back({noise.counting[contig], *found});
            }
            samples[group] = std::move(sample);
        });
        fit_noise(noise, features.views[kind].scatter, concatenate(std::move(samples)));
        features.weigh(static_cast<ViewKind>(kind));
    });
    parallel_for(kViewCount, [&](std::size_t kind) {
        features.backgrounds[kind] = learn_background(features, static_cast<ViewKind>(kind));
    });
}

}  // namespace magloom::contigs
