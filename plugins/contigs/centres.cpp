#include "centres.hpp"

#include <algorithm>
#include <numbers>

#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

struct Residual {
    float distance;         ///< Squared.
    float centre_variance;  ///< kUnknown when nothing else describes the centre.
};

Residual residual(const View& view, std::uint32_t contig, std::span<const float> position, float precision,
                  bool helped_fit) {
    const float distance = squared_distance(view.points.row(contig), position);
    const float variance = view.variance(contig);
    const float others = precision - (helped_fit ? view.influence(distance, variance) / variance : 0);
    if (others <= 0.01F * precision) return {0, kUnknown};
    return {distance * (precision / others) * (precision / others), 1 / others};
}

struct Scatter {
    float noise;
    Residual residual;
};

/// Maximum likelihood for the two parts of the variance, by multiplicative updates that keep both positive.
void fit_variance(View& view, const std::vector<Scatter>& sample) {
    constexpr std::size_t kFewest = 20;
    if (sample.size() < kFewest) return;
    const float min_scale = view.noise_scale / 10;
    for (int round = 0; round < 25; ++round) {
        std::array<double, 2> seen{};
        std::array<double, 2> expected{};
        for (const auto& [noise, residual] : sample) {
            const double variance = view.noise_scale * noise + view.floor + residual.centre_variance;
            const double ratio = residual.distance / variance;
            const double excess = (view.dimensions + view.tail) / (view.tail + ratio) * ratio / view.dimensions;
            seen[0] += excess * noise / variance;
            seen[1] += excess / variance;
            expected[0] += noise / variance;
            expected[1] += 1 / variance;
        }
        view.noise_scale = std::max(min_scale, view.noise_scale * static_cast<float>(seen[0] / expected[0]));
        view.floor = std::max(view.min_floor, view.floor * static_cast<float>(seen[1] / expected[1]));
    }
}

/// Within 0.006, from the exponent's bits and a parabola through the mantissa.
float rough_log(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const float fraction = std::bit_cast<float>((bits & 0x007fffff) | 0x3f800000) - 1;
    const auto exponent = static_cast<float>(static_cast<int>(bits >> 23) - 127);
    return std::numbers::ln2_v<float> * (exponent + fraction * (1.3466F - 0.3466F * fraction));
}

using Scored = std::pair<float, std::uint32_t>;

void keep_best(std::vector<Scored>& scored, std::size_t count) {
    const auto kept = static_cast<std::ptrdiff_t>(std::min(count, scored.size()));
    std::partial_sort(scored.begin(), scored.begin() + kept, scored.end(), std::greater<>());
    scored.erase(scored.begin() + kept, scored.end());
}

}  // namespace

Centre fit_centre(const Features& features, std::span<const std::uint32_t> members, int reweightings) {
    Centre centre;
    for (std::size_t kind = 0; kind < kViewCount; ++kind) {
        const View& view = features.views[kind];
        for (int round = 0; round <= reweightings; ++round) {
            std::vector<float> sum(view.points.columns);
            float total = 0;
            for (const auto contig : members) {
                if (!view.knows(contig)) continue;
                const auto point = view.points.row(contig);
                const float variance = view.variance(contig);
                float weight = 1 / variance;
                if (round > 0) weight *= view.influence(squared_distance(point, centre.position[kind]), variance);
                for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * point[i];
                total += weight;
            }
            if (total == 0) break;
            for (float& value : sum) value /= total;
            centre.position[kind] = std::move(sum);
            centre.precision[kind] = total;
        }
    }
    return centre;
}

std::vector<Centre> fit_centres(const Features& features, const std::vector<Members>& groups) {
    std::vector<Centre> centres(groups.size());
    parallel_for(groups.size(), [&](std::size_t group) { centres[group] = fit_centre(features, groups[group]); });
    return centres;
}

float log_odds_in(const Features& features, ViewKind kind, std::uint32_t contig, const Centre& centre,
                  bool helped_fit) {
    const View& view = features.views[kind];
    if (!view.knows(contig) || centre.precision[kind] == 0) return 0;
    const auto [distance, centre_variance] =
        residual(view, contig, centre.position[kind], centre.precision[kind], helped_fit);
    if (centre_variance == kUnknown) return 0;
    return view.weight() *
           (view.log_density(distance, view.variance(contig) + centre_variance) - view.background[contig]);
}

float log_odds(const Features& features, std::uint32_t contig, const Centre& centre, bool helped_fit) {
    float total = 0;
    for (const auto kind : {kComposition, kAbundance, kProfile})
        total += log_odds_in(features, kind, contig, centre, helped_fit);
    return total;
}

float rough_fit(const Features& features, std::uint32_t contig, const Centre& centre) {
    float total = 0;
    for (std::size_t kind = 0; kind < kViewCount; ++kind) {
        const View& view = features.views[kind];
        if (!view.knows(contig)) continue;
        const float ratio =
            centre.precision[kind] == 0
                ? view.dimensions
                : squared_distance(view.points.row(contig), centre.position[kind]) / view.variance(contig);
        total -= view.weight() * (view.dimensions + view.tail) * rough_log(view.tail + ratio);
    }
    return total / 2;
}

float affinity(const Features& features, const Centre& first, const Centre& second) {
    float total = 0;
    for (std::size_t kind = 0; kind < kViewCount; ++kind) {
        if (first.precision[kind] == 0 || second.precision[kind] == 0) continue;
        const View& view = features.views[kind];
        const float distance = squared_distance(first.position[kind], second.position[kind]);
        total += view.weight() * (view.log_density(distance, view.drift) - view.log_density(0, view.drift));
    }
    return total;
}

void calibrate(Features& features, const Grouping& grouping) {
    constexpr std::size_t kSampleSize = 50'000;
    const auto groups = features.anchors(grouping);
    const auto centres = fit_centres(features, groups);
    std::size_t anchor_count = 0;
    for (const auto& members : groups) anchor_count += members.size();
    const std::size_t stride = anchor_count / kSampleSize + 1;

    parallel_for(kViewCount, [&](std::size_t kind) {
        View& view = features.views[kind];
        std::vector<Scatter> sample;
        for (std::size_t group = 0; group < groups.size(); ++group) {
            const Centre& centre = centres[group];
            for (std::size_t i = 0; i < groups[group].size(); i += stride) {
                const auto contig = groups[group][i];
                if (!view.knows(contig)) continue;
                const auto found = residual(view, contig, centre.position[kind], centre.precision[kind], true);
                // Copies of one sequence, such as a simple repeat, would teach that there is no noise at all.
                const bool is_copy = kind == kComposition && found.distance < view.min_floor;
                if (found.centre_variance != kUnknown && !is_copy) sample.push_back({view.noise[contig], found});
            }
        }
        fit_variance(view, sample);
        learn_background(features, view);
    });
}

CentreIndex::CentreIndex(const Features& features, const std::vector<Centre>& centres) {
    constexpr std::size_t kOneCellUpTo = 128;
    Members usable;
    for (std::uint32_t centre = 0; centre < centres.size(); ++centre) {
        if (centres[centre].precision[kComposition] > 0) usable.push_back(centre);
    }
    const std::size_t stride = usable.size() <= kOneCellUpTo ? kOneCellUpTo : std::lround(std::sqrt(usable.size()) / 2);
    for (std::size_t i = 0; i < usable.size(); i += stride) pivots_.push_back(usable[i]);

    // Each centre lies in two cells, so that a query near a border still finds it.
    std::vector<std::vector<Scored>> homes(usable.size());
    parallel_for(usable.size(), [&](std::size_t i) {
        for (std::uint32_t cell = 0; cell < pivots_.size(); ++cell) {
            homes[i].emplace_back(affinity(features, centres[usable[i]], centres[pivots_[cell]]), cell);
        }
        keep_best(homes[i], 2);
        homes[i].shrink_to_fit();
    });
    cells_.resize(pivots_.size());
    for (std::size_t i = 0; i < usable.size(); ++i) {
        for (const auto& home : homes[i]) cells_[home.second].push_back(usable[i]);
    }
}

std::vector<std::int32_t> CentreIndex::nearest(std::size_t count, const std::function<float(std::uint32_t)>& closeness,
                                               float margin) const {
    constexpr std::size_t kProbes = 5;
    std::vector<Scored> scored;
    scored.reserve(pivots_.size());
    for (std::uint32_t cell = 0; cell < pivots_.size(); ++cell) scored.emplace_back(closeness(pivots_[cell]), cell);
    keep_best(scored, kProbes);
    Members candidates;
    Members united;
    for (const auto& probe : scored) {
        united.clear();
        std::ranges::set_union(candidates, cells_[probe.second], std::back_inserter(united));
        candidates.swap(united);
    }

    scored.clear();
    scored.reserve(candidates.size());
    float top = -kUnknown;
    for (const auto centre : candidates) {
        const float score = closeness(centre);
        top = std::max(top, score);
        if (score >= top - margin) scored.emplace_back(score, centre);
    }
    keep_best(scored, count);
    std::vector<std::int32_t> best;
    for (const auto& [score, centre] : scored) {
        if (score >= top - margin) best.push_back(static_cast<std::int32_t>(centre));
    }
    return best;
}

}  // namespace magloom::contigs
