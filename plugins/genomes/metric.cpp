#include "metric.hpp"

#include <algorithm>
#include <numeric>

#include "magloom/whitening.hpp"

namespace magloom::genomes {
namespace {

constexpr std::size_t kDimensions = 64;
/// Composition drifts along a genome, so that no item is worth more than a random sample of this many bases.
constexpr float kRegionLength = 80'000;
/// The square root of a frequency varies by 1/4 over the number of k-mers; overlapping k-mers add to that.
constexpr double kSamplingVariance = 0.4;
constexpr float kLeastDepthVariance = 0.08F * 0.08F;
/// Beyond so many times the expected squared distance, an item weighs less.
constexpr float kOutlyingComposition = 1.5F;
constexpr float kOutlyingDepth = 4;
constexpr std::size_t kFewestResiduals = 30;

/// Each item's squared distance from the rest of its group, over what its variance predicts; 0 if it is most of it.
std::vector<float> residuals(const View& items, const View& typical, std::span<const std::int32_t> groups) {
    const View pooled = typical.pool(groups, std::ranges::max(groups) + 1);
    std::vector<float> ratios(groups.size());
    for (std::size_t item = 0; item < groups.size(); ++item) {
        if (groups[item] < 0 || items.weights[item] == 0) continue;
        const float rest = 1 - typical.weights[item] / pooled.weights[groups[item]];
        if (rest < 0.1F) continue;
        const float distance = squared_distance(items.means.row(item), pooled.means.row(groups[item]));
        ratios[item] = distance * items.weights[item] / rest / static_cast<float>(items.means.columns);
    }
    return ratios;
}

float median_residual(std::vector<float> ratios, float fallback) {
    std::erase(ratios, 0.0F);
    if (ratios.size() < kFewestResiduals) return fallback;
    const auto median = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, median);
    return *median;
}

void discount_outliers(const View& items, View& typical, std::span<const std::int32_t> groups, float limit) {
    typical = items;
    const std::vector<float> ratios = residuals(items, typical, groups);
    for (std::size_t item = 0; item < ratios.size(); ++item)
        typical.weights[item] /= std::max(1.0F, ratios[item] / limit);
}

}  // namespace

Metric::Metric(std::span<const std::uint32_t> lengths, const Matrix& composition, const Matrix& depth)
    : roots_(composition) {
    for (float& value : roots_.values) value = std::isnan(value) ? 0 : std::sqrt(value);
    items_.sizes.assign(lengths.begin(), lengths.end());
    items_.depth = {Matrix(lengths.size(), depth.columns > 1 ? depth.columns + 1 : depth.columns), {}};
    for (std::size_t item = 0; item < lengths.size(); ++item) {
        const float size = items_.sizes[item];
        items_.composition.weights.push_back(composition.has_row(item) ? size / (1 + size / kRegionLength) : 0);
        items_.depth.weights.push_back(depth.has_row(item) ? 1 : 0);
        if (!depth.has_row(item)) continue;
        const auto samples = depth.row(item);
        const auto features = items_.depth.means.row(item);
        const float total = std::accumulate(samples.begin(), samples.end(), 0.0F);
        features[0] = std::log1p(total);
        // Twice the root of a share varies as much as the logarithm of the total does.
        for (std::size_t i = 1; i < features.size(); ++i)
            features[i] = 2 * std::sqrt(samples[i - 1] / std::max(total, 1e-3F));
    }
    weigh_depth();
    typical_items_ = items_;
}

void Metric::weigh_depth() {
    View& depth = items_.depth;
    for (std::size_t item = 0; item < items_.size(); ++item) {
        if (depth.weights[item] == 0) continue;
        const float reads = std::exp(depth.means(item, 0)) * (items_.sizes[item] + 1) / sampling_length_;
        depth.weights[item] = 1 / (1 / reads + kLeastDepthVariance);
    }
}

/// Outliers widen a learned covariance, so it is scaled until the median item lies at the expected distance.
void Metric::rescale_and_discount(std::span<const std::int32_t> groups) {
    View& composition = items_.composition;
    const float scale = median_residual(residuals(composition, composition, groups), 1);
    for (float& value : composition.means.values) value /= std::sqrt(scale);
    for (float& variance : spread_) variance /= scale;
    discount_outliers(composition, typical_items_.composition, groups, kOutlyingComposition);
}

void Metric::learn(std::span<const std::int32_t> groups) {
    View& composition = items_.composition;
    // Before anything is learned, plain distances between the roots serve to find the outliers.
    if (composition.means.rows == 0) composition.means = roots_;
    rescale_and_discount(groups);
    const Whitening whitening =
        learn_whitening(roots_, typical_items_.composition.weights, groups, {kDimensions, kSamplingVariance});
    composition.means = whitening.apply(roots_);
    spread_ = whitening.variances;
    rescale_and_discount(groups);

    const float median_of_squares = items_.depth.means.columns > 1 ? 0.6F : 0.455F;
    const float misfit =
        median_residual(residuals(items_.depth, items_.depth, groups), median_of_squares) / median_of_squares;
    sampling_length_ *= std::clamp(misfit, 0.3F, 3.0F);
    weigh_depth();
    discount_outliers(items_.depth, typical_items_.depth, groups, kOutlyingDepth);
}

}  // namespace magloom::genomes
