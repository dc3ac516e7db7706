#include "affinities.hpp"

#include <algorithm>
#include <cmath>

#include "magloom/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "affinities.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::tsne::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Stores weights exp(-precision * excess) and returns their sum, with the precision that gives them this entropy.
/// The least excess is 0. Both arrays have room for a whole last vector.
float calibrate(const float* excess, std::size_t count, float entropy, float* weights) {
    const hn::CappedTag<float, 16> tag;
    // Bisects the precision's logarithm, over all that floats can tell apart.
    float log_precision = 20, total = 0;
    for (int halving = 0; halving < 17; ++halving) {
        const auto precision = hn::Set(tag, std::exp2(log_precision));
        auto sum = hn::Zero(tag), energy = sum;
        for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
            const auto exponent = hn::Min(precision * hn::LoadU(tag, excess + at), hn::Set(tag, 40));
            const auto weight = hn::IfThenElseZero(hn::FirstN(tag, count - at), hn::Exp(tag, hn::Neg(exponent)));
            hn::StoreU(weight, tag, weights + at);
            sum = sum + weight;
            energy = hn::MulAdd(weight, exponent, energy);
        }
        total = hn::GetLane(hn::SumOfLanes(tag, sum));
        const bool too_wide = std::log(total) + hn::GetLane(hn::SumOfLanes(tag, energy)) / total > entropy;
        log_precision += std::ldexp(too_wide ? 20.0F : -20.0F, -halving);
    }
    return total;
}

}  // namespace magloom::tsne::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom::tsne {
HWY_EXPORT(calibrate);

Graph affinities(const Neighbours& neighbours, double perplexity) {
    const std::size_t count = neighbours.per_row;
    const std::size_t rows = neighbours.rows.size() / count;
    const auto entropy = static_cast<float>(std::log(perplexity));
    std::vector<Edge> edges(neighbours.rows.size());
    parallel_chunks(rows, 256, [&](std::size_t begin, std::size_t end) {
        std::vector<float> excess(count + 16), weights(count + 16);
        for (auto row = static_cast<std::uint32_t>(begin); row < end; ++row) {
            const auto distances = std::span(neighbours.squared_distances).subspan(row * count, count);
            const float nearest = std::ranges::min(distances);
            std::ranges::transform(distances, excess.begin(), [&](float distance) { return distance - nearest; });
            const float total = HWY_DYNAMIC_DISPATCH(calibrate)(excess.data(), count, entropy, weights.data());
            const float scale = 1 / (total * 2 * static_cast<float>(rows));
            for (std::size_t i = 0; i < count; ++i) {
                edges[row * count + i] = {row, neighbours.rows[row * count + i], weights[i] * scale};
            }
        }
    });
    return Graph::from_edges(rows, edges);
}

}  // namespace magloom::tsne
#endif
