#include "profiles.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace magloom::genomes {
namespace {

void absorb_row(View& target, std::size_t kept, const View& source, std::size_t absorbed) {
    const float weight = source.weights[absorbed];
    if (weight == 0) return;
    const float share = weight / (target.weights[kept] += weight);
    const auto mean = target.means.row(kept);
    const auto added = source.means.row(absorbed);
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += share * (added[i] - mean[i]);
}

}  // namespace

View View::pool(std::span<const std::int32_t> groups) const {
    const std::size_t group_count = groups.empty() ? 0 : std::ranges::max(groups) + 1;
    View pooled{Matrix(group_count, means.columns), std::vector<float>(group_count)};
    for (std::size_t row = 0; row < groups.size(); ++row) {
        if (groups[row] >= 0) absorb_row(pooled, groups[row], *this, row);
    }
    return pooled;
}

void View::absorb(std::size_t kept, std::size_t absorbed) { absorb_row(*this, kept, *this, absorbed); }

Profiles Profiles::pool(std::span<const std::int32_t> groups) const {
    Profiles pooled{{}, composition.pool(groups), depth.pool(groups)};
    pooled.sizes.resize(pooled.composition.weights.size());
    for (std::size_t row = 0; row < groups.size(); ++row) {
        if (groups[row] >= 0) pooled.sizes[groups[row]] += sizes[row];
    }
    return pooled;
}

float Profiles::founding_size() const {
    constexpr float kAmple = 12'000;
    double bases = 0;
    double capped = 0;
    for (const float size : sizes) {
        bases += size;
        capped += size * std::min(size / 2, kAmple);
    }
    return std::max(static_cast<float>(capped / (bases + 1)), 1.0F);
}

Profiles Profiles::select(Rows rows) const {
    const auto part = [&](const View& view) { return View{view.means.select(rows), select_rows(view.weights, rows)}; };
    return {select_rows(sizes, rows), part(composition), part(depth)};
}

void Profiles::absorb(std::size_t kept, std::size_t absorbed) {
    sizes[kept] += sizes[absorbed];
    composition.absorb(kept, absorbed);
    depth.absorb(kept, absorbed);
}

float squared_distance(std::span<const float> first, std::span<const float> second) {
    // Separate sums let the compiler use vectors without reordering any addition.
    constexpr std::size_t kLanes = 16;
    std::array<float, kLanes> sums{};
    const auto square = [&](std::size_t i) { return (first[i] - second[i]) * (first[i] - second[i]); };
    std::size_t done = 0;
    for (; done + kLanes <= first.size(); done += kLanes) {
        for (std::size_t i = 0; i < kLanes; ++i) sums[i] += square(done + i);
    }
    float sum = 0;
    for (; done < first.size(); ++done) sum += square(done);
    return first.size() < kLanes ? sum : std::accumulate(sums.begin(), sums.end(), sum);
}

float squared_offset_along(std::span<const float> point, std::span<const float> from, std::span<const float> to,
                           float gap) {
    const float product =
        (squared_distance(point, from) + gap - squared_distance(point, to)) / 2;  // The law of cosines.
    return product * product / gap;
}

float depth_agreement(float squared_distance, float variance, std::size_t columns) {
    constexpr float kFreedom = 8;
    return -(kFreedom + static_cast<float>(columns)) / 2 * std::log(1 + squared_distance / (kFreedom * variance));
}

}  // namespace magloom::genomes
