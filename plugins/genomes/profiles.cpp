#include "profiles.hpp"

#include <algorithm>

namespace magloom::genomes {
namespace {

/// Chromosomes and the two halves of one differ in composition, and a growing cell holds more copies of its origin than
/// of its terminus.
constexpr float kCompositionDrift = 1 / 2e6F;
constexpr float kDepthDrift = 0.1F * 0.1F;
constexpr float kCompositionTail = 20;
/// Repeats and plasmids make this tail heavy.
constexpr float kDepthTail = 8;

float founding_size_among(std::span<const float> sizes) {
    constexpr float kAmple = 12'000;
    double bases = 0;
    double capped = 0;
    for (const float size : sizes) {
        bases += size;
        capped += size * std::min(size / 2, kAmple);
    }
    return std::max(static_cast<float>(capped / (bases + 1)), 1.0F);
}

}  // namespace

Profiles::Profiles(std::vector<float> item_sizes, std::size_t axes, std::size_t depth_columns)
    : sizes(std::move(item_sizes)), founding_size(founding_size_among(sizes)) {
    const auto view = [&](std::size_t columns, float tail, float drift) {
        return View{Matrix(size(), columns), std::vector<float>(size()), {static_cast<float>(columns), tail}, drift};
    };
    views = {view(axes, kCompositionTail, kCompositionDrift), view(depth_columns, kDepthTail, kDepthDrift)};
}

Profiles Profiles::pool(std::span<const Members> groups) const {
    std::vector<float> pooled_sizes(groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
        for (const auto item : groups[group]) pooled_sizes[group] += sizes[item];
    }
    Profiles pooled(std::move(pooled_sizes), 0, 0);
    pooled.views = {composition().pool(groups), depth().pool(groups)};
    return pooled;
}

void Profiles::absorb(std::size_t kept, std::size_t absorbed) {
    sizes[kept] += sizes[absorbed];
    for (View& view : views) view.absorb(kept, view.means.row(absorbed), view.weights[absorbed]);
}

}  // namespace magloom::genomes
