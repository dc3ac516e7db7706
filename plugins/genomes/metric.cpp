#include "metric.hpp"

#include <algorithm>
#include <numeric>

#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
#include "magloom/whitening.hpp"

namespace magloom::genomes {
namespace {

constexpr std::size_t kDimensions = 80;
/// Composition drifts along a genome, so that no item is worth more than a random sample of this many bases.
constexpr float kRegionLength = 80'000;
/// The square root of a frequency varies by 1/4 over the number of k-mers; overlapping k-mers add to that.
constexpr double kSamplingVariance = 0.4;
constexpr float kLeastDepthVariance = 0.08F * 0.08F;
/// Beyond so many times the expected squared distance, an item weighs less.
constexpr float kOutlyingComposition = 1.5F;
constexpr float kOutlyingDepth = 4;
constexpr float kShortestSampling = 2000;
constexpr float kLongestSampling = 100'000;
constexpr std::size_t kFewestResiduals = 30;
constexpr std::size_t kChunkRows = 256;

/// Each item's squared distance from the rest of its group, over what its variance predicts; 0 if it is most of it.
std::vector<float> residuals(const View& items, const Labels& groups) {
    const View pools = items.pool(groups.members());
    std::vector<float> ratios(groups.size());
    parallel_chunks(groups.size(), kChunkRows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t item = begin; item < end; ++item) {
            const std::int32_t group = groups.groups[item];
            if (group == Labels::kNone || !items.knows(item)) continue;
            const float share = items.weights[item] / pools.weights[group];
            if (share > 0.9F) continue;
            const Residual residual = items.residual(item, pools, group).without(share);
            ratios[item] = residual.distance / (items.variance(item) + residual.pool_variance) /
                           static_cast<float>(items.means.columns);
        }
    });
    return ratios;
}

float median_residual(std::vector<float> ratios, float fallback) {
    std::erase(ratios, 0.0F);
    if (ratios.size() < kFewestResiduals) return fallback;
    const auto median = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, median);
    return *median;
}

/// Lowers the weights of the items whose residual `ratios` pass the limit.
std::vector<float> discounted(std::span<const float> weights, std::vector<float> ratios, float limit) {
    for (std::size_t item = 0; item < ratios.size(); ++item)
        ratios[item] = weights[item] / std::max(1.0F, ratios[item] / limit);
    return ratios;
}

/// Square roots of frequencies are all equally noisy, whether a k-mer is common or rare. A missing one gives 0.
Matrix roots_of(const Matrix& frequencies, Rows rows) {
    Matrix roots(rows.size(), frequencies.columns);
    parallel_chunks(rows.size(), kChunkRows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            std::ranges::transform(frequencies.row(rows[i]), roots.row(i).begin(),
                                   [](float share) { return std::sqrt(std::max(0.0F, share)); });
        }
    });
    return roots;
}

/// A few thousand items fix the covariance well enough. Pairs are taken or left whole.
std::vector<std::uint32_t> choose_teachers(std::span<const std::int32_t> groups) {
    constexpr std::size_t kMostTeachers = 6000;
    std::vector<std::size_t> sizes(std::ranges::max(groups) + 2);
    for (const std::int32_t group : groups) ++sizes[group + 1];
    std::vector<std::uint32_t> teachers;
    for (std::uint32_t item = 0; item < groups.size(); ++item) {
        const std::int32_t group = groups[item];
        const std::uint64_t draw = derive_seed(0, group >= 0 && sizes[group + 1] == 2 ? groups.size() + group : item);
        if (group >= 0 ? draw % (groups.size() - sizes[0]) < kMostTeachers : draw % sizes[0] < kMostTeachers / 4)
            teachers.push_back(item);
    }
    return teachers;
}

/// Divides all variances by `scale`. Outliers widen a learned covariance, so the median item is what sets it.
void shrink(View& items, float scale) {
    const float factor = 1 / std::sqrt(scale);
    parallel_chunks(items.means.rows, kChunkRows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t item = begin; item < end; ++item) {
            for (float& value : items.means.row(item)) value *= factor;
        }
    });
}

}  // namespace

Metric::Metric(std::span<const std::uint32_t> lengths, const Matrix& composition, const Matrix& depth)
    : frequencies_(&composition),
      items_({lengths.begin(), lengths.end()}, std::min(kDimensions, composition.columns),
             depth.columns > 1 ? depth.columns + 1 : depth.columns),
      typical_items_(items_) {
    for (std::size_t item = 0; item < lengths.size(); ++item) {
        const float size = items_.sizes[item];
        items_.composition().weights[item] = composition.has_row(item) ? size / (1 + size / kRegionLength) : 0;
        items_.depth().weights[item] = depth.has_row(item) ? 1 : 0;
        if (!depth.has_row(item)) continue;
        const auto samples = depth.row(item);
        const auto features = items_.depth().means.row(item);
        const float total = std::accumulate(samples.begin(), samples.end(), 0.0F);
        features[0] = std::log1p(total);
        // Twice the root of a share varies as much as the logarithm of the total does.
        for (std::size_t i = 1; i < features.size(); ++i)
            features[i] = 2 * std::sqrt(samples[i - 1] / std::max(total, 1e-3F));
    }
    weigh_depth();
}

void Metric::weigh_depth() {
    View& depth = items_.depth();
    for (std::size_t item = 0; item < items_.size(); ++item) {
        if (depth.weights[item] == 0) continue;
        const float reads = std::exp(depth.means(item, 0)) * (items_.sizes[item] + 1) / sampling_length_;
        depth.weights[item] = 1 / (1 / reads + kLeastDepthVariance);
    }
}

void Metric::learn(Labels groups) {
    // Slivers may be most of the items, and their lengths say least about their noise.
    const float sliver = items_.founding_size / 8;
    for (std::size_t item = 0; item < groups.size(); ++item) {
        if (items_.sizes[item] < sliver) groups.groups[item] = Labels::kNone;
    }
    learn_composition(groups);
    learn_depth(groups);
    typical_items_ = items_;
    const auto discount_outliers = [&](View& view, float limit) {
        view.weights = discounted(view.weights, residuals(view, groups), limit);
    };
    discount_outliers(typical_items_.composition(), kOutlyingComposition);
    discount_outliers(typical_items_.depth(), kOutlyingDepth);
}

void Metric::learn_composition(const Labels& groups) {
    View& composition = items_.composition();
    const std::vector<std::uint32_t> teachers = choose_teachers(groups.groups);
    const Labels teacher_groups = groups.select(teachers);
    const View lesson{roots_of(*frequencies_, teachers), select_rows(composition.weights, teachers), {}};
    // Outliers are found by the last metric, or at first by plain distances between the roots.
    std::vector<float> ratios =
        spread_.empty() ? residuals(lesson, teacher_groups) : residuals(composition.select(teachers), teacher_groups);
    const float limit = kOutlyingComposition * median_residual(ratios, 1);
    const Whitening whitening = learn_whitening(lesson.means, discounted(lesson.weights, std::move(ratios), limit),
                                                teacher_groups.groups, {kDimensions, kSamplingVariance});

    parallel_chunks(items_.size(), kChunkRows, [&](std::size_t begin, std::size_t end) {
        std::vector<std::uint32_t> rows(end - begin);
        std::ranges::iota(rows, begin);
        std::ranges::copy(whitening.apply(roots_of(*frequencies_, rows)).values, composition.means.row(begin).begin());
    });
    // Axes chosen from few items gather their noise from all columns, and the groups that taught them do not show it.
    const auto gathered_noise =
        static_cast<float>(lesson.means.columns) / static_cast<float>(std::max(teachers.size(), whitening.axes.rows));
    // In a sample without links, the middle axis shows how large the noise is: few axes tell genomes apart.
    const float mean_weight =
        std::reduce(lesson.weights.begin(), lesson.weights.end()) / static_cast<float>(teachers.size() + 1);
    const float middle_noise = std::max(whitening.variances[whitening.variances.size() / 2] * mean_weight, 1.0F);
    const float scale = std::max(median_residual(residuals(composition, groups), middle_noise), 0.5F * gathered_noise);
    shrink(composition, scale);

    spread_ = whitening.variances;
    // However few the items, and however alike, another genome would lie well beyond the doubt about their centre.
    const float least_spread = 10 / std::reduce(composition.weights.begin(), composition.weights.end(), 1.0F);
    for (float& variance : spread_) variance = std::max(variance / scale, least_spread);
}

void Metric::learn_depth(const Labels& groups) {
    // The median of a chi-square over its degrees of freedom, for one sample and roughly for a few.
    const float median_of_squares = items_.depth().means.columns > 1 ? 0.6F : 0.455F;
    const float misfit = median_residual(residuals(items_.depth(), groups), median_of_squares) / median_of_squares;
    sampling_length_ =
        std::clamp(sampling_length_ * std::clamp(misfit, 0.3F, 3.0F), kShortestSampling, kLongestSampling);
    weigh_depth();
}

}  // namespace magloom::genomes
