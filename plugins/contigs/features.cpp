#include "features.hpp"

namespace magloom::contigs {

std::uint64_t Features::bases(std::span<const std::uint32_t> contigs) const {
    std::uint64_t total = 0;
    for (const auto contig : contigs) total += lengths[contig];
    return total;
}

std::vector<Members> Features::anchors(const Grouping& grouping) const {
    std::vector<Members> groups;
    for (std::uint32_t contig = 0; contig < size(); ++contig) {
        if (grouping[contig] == kNone) continue;
        const auto group = static_cast<std::size_t>(grouping[contig]);
        if (group >= groups.size()) groups.resize(group + 1);
        if (is_anchor(contig)) groups[group].push_back(contig);
    }
    return groups;
}

void Features::set(ViewKind kind, View view, Noise noise) {
    // Many dimensions are never independent, so their evidence is discounted.
    constexpr float kFullDimensions = 16;
    if (view.scatter.dimensions > kFullDimensions) view.say = std::sqrt(kFullDimensions / view.scatter.dimensions);
    views[kind] = std::move(view);
    noises[kind] = std::move(noise);
    weigh(kind);
}

void Features::weigh(ViewKind kind) {
    const Noise& noise = noises[kind];
    views[kind].weights.resize(noise.counting.size());
    std::ranges::transform(noise.counting, views[kind].weights.begin(),
                           [&](float counting) { return 1 / (noise.scale * counting + noise.floor); });
}

}  // namespace magloom::contigs
