#include "features.hpp"

#include <algorithm>
#include <numeric>

#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

/// Running moments of points, from which the spread of their genomes' centres follows.
struct Moments {
    std::vector<double> mean, squares;
    double count = 0;
    double noise = 0;

    explicit Moments(std::size_t width) : mean(width), squares(width) {}

    void add(std::span<const float> point, float variance) {
        ++count;
        noise += variance;
        for (std::size_t i = 0; i < mean.size(); ++i) {
            const double step = point[i] - mean[i];
            mean[i] += step / count;
            squares[i] += step * (point[i] - mean[i]);
        }
    }

    /// Points that spread too little are of one genome or a few, and an unseen one would lie well away from them.
    /// `directions` is the number in which different genomes can be expected to differ.
    std::vector<float> spreads(float drift, std::size_t directions) const {
        constexpr float kLeastSpread = 10;
        constexpr float kWidening = 4;
        std::vector<float> values;
        float total = 0;
        for (const double sum : squares) {
            values.push_back(static_cast<float>(std::max(0.0, sum - noise) / std::max(count, 1.0)));
            total += values.back();
        }
        const auto shortfall = [&](std::size_t axes) {
            return kLeastSpread * drift - total / static_cast<float>(axes);
        };
        for (float& value : values)
            value += std::max({drift, shortfall(values.size()), kWidening * shortfall(directions)});
        return values;
    }
};

}  // namespace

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

float squared_distance(std::span<const float> first, std::span<const float> second) {
    // Independent sums let the compiler use vector registers without reordering additions.
    std::array<float, 8> sums{};
    std::size_t i = 0;
    for (; i + sums.size() <= first.size(); i += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            const float difference = first[i + lane] - second[i + lane];
            sums[lane] += difference * difference;
        }
    }
    float total = ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
    for (; i < first.size(); ++i) total += (first[i] - second[i]) * (first[i] - second[i]);
    return total;
}

void learn_background(const Features& features, View& view) {
    const std::size_t width = view.points.columns;
    constexpr double kFewest = 200;
    std::vector<Moments> classes(kLengthClasses, Moments(width));
    Moments anchors(width);
    for (std::size_t contig = 0; contig < features.size(); ++contig) {
        if (!view.knows(contig)) continue;
        classes[length_class(features.lengths[contig])].add(view.points.row(contig), view.variance(contig));
        if (features.is_anchor(contig)) anchors.add(view.points.row(contig), view.variance(contig));
    }
    // Shares sum to one, so more samples spread the same differences more thinly.
    const std::size_t directions = &view == &features.views[kProfile] ? std::min<std::size_t>(width, 3) : width;
    std::vector<std::vector<float>> spreads;
    for (Moments& moments : classes) {
        if ((!view.depends_on_length || moments.count < kFewest) && anchors.count > 0) moments = anchors;
        spreads.push_back(moments.spreads(view.drift, directions));
    }

    view.background.assign(view.noise.size(), 0);
    parallel_chunks(view.noise.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t contig = begin; contig < end; ++contig) {
            if (!view.knows(contig)) continue;
            const std::size_t size = length_class(features.lengths[contig]);
            double distance = 0;
            double log_volume = 0;
            for (std::size_t i = 0; i < width; ++i) {
                const auto variance = spreads[size][i] + view.variance(contig);
                const double offset = view.points(contig, i) - classes[size].mean[i];
                distance += offset * offset / variance;
                log_volume += std::log(variance);
            }
            const auto typical = static_cast<float>(std::exp(log_volume / static_cast<double>(width)));
            view.background[contig] = view.log_density(static_cast<float>(distance) * typical, typical);
        }
    });
}

}  // namespace magloom::contigs
