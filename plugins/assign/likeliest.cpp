#include "likeliest.hpp"

#include <algorithm>

#include "magloom/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "likeliest.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::assign::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The squared standardised distance from a point to each bin. The bins are the columns, a multiple of 16.
void measure(std::span<const float> point, const Matrix& means, const Matrix& scales, float* distances) {
    const hn::CappedTag<float, 16> tag;
    for (std::size_t bin = 0; bin < means.columns; bin += hn::Lanes(tag)) {
        auto sum = hn::Zero(tag);
        for (std::size_t feature = 0; feature < point.size(); ++feature) {
            const auto gap = (hn::Set(tag, point[feature]) - hn::LoadU(tag, &means.row(feature)[bin])) *
                             hn::LoadU(tag, &scales.row(feature)[bin]);
            sum = hn::MulAdd(gap, gap, sum);
        }
        hn::StoreU(sum, tag, distances + bin);
    }
}

}  // namespace magloom::assign::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom::assign {
HWY_EXPORT(measure);

namespace {

/// The models treat columns as independent, so they count the same evidence several times over. With this
/// discount, confidences matched the share of reads in the right bin on simulated communities.
constexpr float kRedundancy = 10;

/// The models of all views, with a row for each feature and a column for each bin.
struct Models {
    std::vector<std::int32_t> bins;
    Matrix means;
    Matrix scales;  ///< One over the standard deviation.
    std::vector<float> log_determinants;
};

Models arrange(std::span<const View> views) {
    Models models;
    for (std::int32_t bin = 0; bin < static_cast<std::int32_t>(views[0].means->rows); ++bin) {
        if (std::ranges::all_of(views, [&](const View& view) { return view.means->has_row(bin); })) {
            models.bins.push_back(bin);
        }
    }
    std::size_t features = 0;
    for (const View& view : views) features += view.points->columns;
    models.means = models.scales = Matrix(features, (models.bins.size() + 15) / 16 * 16);
    models.log_determinants.resize(models.bins.size());
    for (std::size_t slot = 0; slot < models.bins.size(); ++slot) {
        std::size_t feature = 0;
        for (const View& view : views) {
            for (std::size_t column = 0; column < view.points->columns; ++column, ++feature) {
                const float variance = (*view.variances)(models.bins[slot], column);
                models.means(feature, slot) = (*view.means)(models.bins[slot], column);
                models.scales(feature, slot) = 1 / std::sqrt(variance);
                models.log_determinants[slot] += std::log(variance);
            }
        }
    }
    return models;
}

/// The likeliest bin, and its posterior probability once the models are widened to the point's own noise.
std::pair<std::int32_t, float> choose(const Models& models, std::span<const float> distances) {
    const auto cost = [&](std::size_t slot) { return distances[slot] + models.log_determinants[slot]; };
    std::size_t best = 0;
    for (std::size_t slot = 1; slot < models.bins.size(); ++slot) {
        if (cost(slot) < cost(best)) best = slot;
    }
    const float noise = std::max(1.0F, distances[best] / static_cast<float>(models.means.rows));
    const float per_cost = 1 / (2 * kRedundancy * noise);
    float odds = 1;
    for (std::size_t slot = 0; slot < models.bins.size(); ++slot) {
        const float handicap = (cost(slot) - cost(best)) * per_cost;
        if (slot != best && handicap < 10) odds += std::exp(-handicap);
    }
    return {models.bins[best], 1 / odds};
}

}  // namespace

Labels likeliest(std::span<const View> views) {
    const Models models = arrange(views);
    Labels labels(views[0].points->rows);
    labels.confidence.assign(labels.size(), Matrix::kMissing);
    const std::uint8_t no_profile = labels.reason_code("no profile");
    const std::uint8_t outcome = labels.reason_code(models.bins.empty() ? "no cluster to join" : "likeliest model");
    parallel_chunks(labels.size(), 4096, [&](std::size_t begin, std::size_t end) {
        std::vector<float> point(models.means.rows), distances(models.means.columns);
        for (std::size_t item = begin; item < end; ++item) {
            const bool whole = std::ranges::all_of(views, [&](const View& view) { return view.points->has_row(item); });
            labels.reasons[item] = whole ? outcome : no_profile;
            if (!whole || models.bins.empty()) continue;
            auto next = point.begin();
            for (const View& view : views) next = std::ranges::copy(view.points->row(item), next).out;
            HWY_DYNAMIC_DISPATCH(measure)(point, models.means, models.scales, distances.data());
            std::tie(labels.groups[item], labels.confidence[item]) = choose(models, distances);
        }
    });
    return labels;
}

}  // namespace magloom::assign
#endif
