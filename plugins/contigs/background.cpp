#include "background.hpp"

#include <algorithm>
#include <numeric>

#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

constexpr std::size_t kChunk = 1024;

/// Sums over some points, from which the spread of their genomes' centres follows.
struct Moments {
    std::vector<double> sums, squares;
    double count = 0;
    double noise = 0;

    explicit Moments(std::size_t width) : sums(width), squares(width) {}

    void add(std::span<const float> point, float variance) {
        ++count;
        noise += variance;
        for (std::size_t i = 0; i < sums.size(); ++i) {
            sums[i] += point[i];
            squares[i] += static_cast<double>(point[i]) * point[i];
        }
    }
    void add(const Moments& other) {
        count += other.count;
        noise += other.noise;
        std::ranges::transform(sums, other.sums, sums.begin(), std::plus<>());
        std::ranges::transform(squares, other.squares, squares.begin(), std::plus<>());
    }
};

/// Where the centres of genomes lie.
struct Cloud {
    std::vector<float> means, variances;
};

/// Points that spread too little are of one genome or a few, and an unseen one would lie well away from them.
/// `directions` is the number in which different genomes can be expected to differ.
Cloud cloud_of(const Moments& moments, float drift, std::size_t directions) {
    constexpr float kLeastSpread = 10;
    constexpr float kWidening = 4;
    const double count = std::max(moments.count, 1.0);
    Cloud cloud;
    for (std::size_t i = 0; i < moments.sums.size(); ++i) {
        const double mean = moments.sums[i] / count;
        cloud.means.push_back(static_cast<float>(mean));
        cloud.variances.push_back(
            static_cast<float>(std::max(0.0, (moments.squares[i] - moments.noise) / count - mean * mean)));
    }
    const float total = std::accumulate(cloud.variances.begin(), cloud.variances.end(), 0.0F);
    const auto shortfall = [&](std::size_t axes) { return kLeastSpread * drift - total / static_cast<float>(axes); };
    const float added = std::max({drift, shortfall(cloud.variances.size()), kWidening * shortfall(directions)});
    for (float& variance : cloud.variances) variance += added;
    return cloud;
}

/// One for each class of length.
std::vector<Cloud> learn_clouds(const Features& features, ViewKind kind) {
    constexpr double kFewest = 200;
    constexpr std::size_t kMostParts = 128;
    constexpr std::size_t kAnchors = kLengthClasses;
    const View& view = features.views[kind];
    const std::size_t width = view.means.columns;
    const std::vector<Moments> empty(kLengthClasses + 1, Moments(width));
    std::vector<std::vector<Moments>> parts(kMostParts);
    const std::size_t chunk = std::max(kChunk, features.size() / kMostParts + 1);
    parallel_chunks(features.size(), chunk, [&](std::size_t begin, std::size_t end) {
        auto& part = parts[begin / chunk] = empty;
        for (std::size_t contig = begin; contig < end; ++contig) {
            if (!view.knows(contig)) continue;
            part[length_class(features.lengths[contig])].add(view.means.row(contig), view.variance(contig));
            if (features.is_anchor(contig)) part[kAnchors].add(view.means.row(contig), view.variance(contig));
        }
    });
    std::vector<Moments> totals = empty;
    for (const auto& part : parts) {
        for (std::size_t i = 0; i < part.size(); ++i) totals[i].add(part[i]);
    }

    // Shares sum to one, so more samples spread the same differences more thinly.
    const std::size_t directions = kind == kProfile ? std::min<std::size_t>(width, 3) : width;
    std::vector<Cloud> clouds;
    for (std::size_t size = 0; size < kLengthClasses; ++size) {
        const bool stands_alone = (kind == kAbundance && totals[size].count >= kFewest) || totals[kAnchors].count == 0;
        clouds.push_back(cloud_of(totals[stands_alone ? size : kAnchors], view.drift, directions));
    }
    return clouds;
}

float log_density(const View& view, std::size_t contig, const Cloud& cloud) {
    // So many variances can be multiplied without leaving the range of a double, which saves most logarithms.
    constexpr std::size_t kFactors = 16;
    const auto point = view.means.row(contig);
    const float own_variance = view.variance(contig);
    float ratio = 0;
    double log_volume = 0;
    for (std::size_t first = 0; first < point.size(); first += kFactors) {
        double volume = 1;
        for (std::size_t i = first; i < std::min(point.size(), first + kFactors); ++i) {
            const float variance = cloud.variances[i] + own_variance;
            ratio += (point[i] - cloud.means[i]) * (point[i] - cloud.means[i]) / variance;
            volume *= variance;
        }
        log_volume += std::log(volume);
    }
    const auto mean_log_variance = static_cast<float>(log_volume / static_cast<double>(point.size()));
    return view.scatter.log_kernel(ratio) - view.scatter.dimensions / 2 * mean_log_variance;
}

}  // namespace

std::vector<float> learn_background(const Features& features, ViewKind kind) {
    const View& view = features.views[kind];
    if (view.weights.empty()) return {};
    const auto clouds = learn_clouds(features, kind);
    std::vector<float> background(features.size());
    parallel_chunks(features.size(), kChunk, [&](std::size_t begin, std::size_t end) {
        for (std::size_t contig = begin; contig < end; ++contig) {
            if (!view.knows(contig)) continue;
            background[contig] = log_density(view, contig, clouds[length_class(features.lengths[contig])]);
        }
    });
    return background;
}

}  // namespace magloom::contigs
