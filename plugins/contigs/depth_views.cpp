#include "depth_views.hpp"

#include <algorithm>
#include <numeric>

#include "centres.hpp"
#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

constexpr std::size_t kChunkRows = 4096;

/// Counting noise grows with the length of a read. Until it has been learned, the shortest contigs hint at it.
float guess_read_length(std::span<const std::uint32_t> lengths) {
    constexpr float kShortRead = 300;
    if (lengths.empty()) return kShortRead;
    std::vector<std::uint32_t> sorted(lengths.begin(), lengths.end());
    const auto short_one = sorted.begin() + static_cast<std::ptrdiff_t>(sorted.size() / 20);
    std::nth_element(sorted.begin(), short_one, sorted.end());
    return std::clamp(static_cast<float>(*short_one) / 2, kShortRead, 10'000.0F);
}

/// Zero if the contig has no depth, as tools report for contigs that are too short to align to.
float total_depth(std::span<const float> samples) {
    const float total = std::accumulate(samples.begin(), samples.end(), 0.0F);
    return std::isfinite(total) && total > 0 ? total : 0;
}

using Terms = std::array<double, 2>;

Terms gc_terms(float gc) { return {gc - 0.5, (gc - 0.5) * (gc - 0.5)}; }

/// The normal equations of a regression on two terms, for each column of a view.
struct Regression {
    std::array<Terms, 2> gram{};
    std::vector<Terms> moments;

    void add_group(const View& view, std::span<const float> gc, const Members& members, std::span<const float> centre) {
        std::vector<std::pair<std::uint32_t, double>> weighted;
        Terms mean{};
        double total = 0;
        for (const auto contig : members) {
            if (!view.knows(contig)) continue;
            const float variance = view.variance(contig) + view.drift;
            const double weight =
                view.scatter.influence(squared_distance(view.means.row(contig), centre) / variance) / variance;
            weighted.emplace_back(contig, weight);
            for (std::size_t i = 0; i < 2; ++i) mean[i] += weight * gc_terms(gc[contig])[i];
            total += weight;
        }
        for (const auto& [contig, weight] : weighted) {
            Terms terms = gc_terms(gc[contig]);
            for (std::size_t i = 0; i < 2; ++i) terms[i] -= mean[i] / total;
            for (std::size_t i = 0; i < 2; ++i) {
                for (std::size_t j = 0; j < 2; ++j) gram[i][j] += weight * terms[i] * terms[j];
                for (std::size_t column = 0; column < moments.size(); ++column) {
                    moments[column][i] += weight * terms[i] * (view.means(contig, column) - centre[column]);
                }
            }
        }
    }

    void add(const Regression& other) {
        const auto sum = [](const Terms& first, const Terms& second) {
            return Terms{first[0] + second[0], first[1] + second[1]};
        };
        std::ranges::transform(gram, other.gram, gram.begin(), sum);
        std::ranges::transform(moments, other.moments, moments.begin(), sum);
    }

    /// The ridge keeps a handful of contigs from inventing a trend.
    Terms solve(std::size_t column) const {
        const double linear = gram[0][0] + 1;
        const double square = gram[1][1] + 0.02;
        const double determinant = linear * square - gram[0][1] * gram[0][1];
        const Terms& moment = moments[column];
        return {(square * moment[0] - gram[0][1] * moment[1]) / determinant,
                (linear * moment[1] - gram[0][1] * moment[0]) / determinant};
    }
};

}  // namespace

Members telling_samples(std::span<const std::uint32_t> lengths, const Matrix& depth) {
    // Shares are squared, so that a sample that is rich in just one genome still counts.
    constexpr double kFaintest = 0.01 * 0.01;
    std::vector<std::vector<double>> parts(depth.rows / kChunkRows + 1, std::vector<double>(depth.columns));
    parallel_chunks(depth.rows, kChunkRows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t contig = begin; contig < end; ++contig) {
            const float total = total_depth(depth.row(contig));
            for (std::size_t i = 0; total > 0 && i < depth.columns; ++i) {
                const double share = depth(contig, i) / total;
                parts[begin / kChunkRows][i] += share * share * lengths[contig];
            }
        }
    });
    std::vector<double> squares(depth.columns);
    for (const auto& part : parts) std::ranges::transform(squares, part, squares.begin(), std::plus<>());
    const double bar = squares.empty() ? 0 : kFaintest * std::ranges::max(squares);
    Members samples;
    for (std::uint32_t i = 0; i < depth.columns; ++i) {
        if (squares[i] > bar) samples.push_back(i);
    }
    return samples;
}

void set_depth_views(Features& features, const Matrix& depth) {
    const Members samples = telling_samples(features.lengths, depth);
    if (samples.empty()) return;
    const float read_length = guess_read_length(features.lengths);
    const auto sample_count = static_cast<float>(samples.size());
    View abundance{Matrix(depth.rows, 1), {}, {.dimensions = 1, .tail = 3}, 0.012F};
    // Replication moves a profile along one line, however many samples there are.
    const float profile_drift = 0.002F / std::min(sample_count, 3.0F);
    View profile{Matrix(depth.rows, samples.size()), {}, {.dimensions = sample_count - 1, .tail = 5}, profile_drift};
    std::vector<float> counting(depth.rows, kUnknown);
    parallel_chunks(depth.rows, kChunkRows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t contig = begin; contig < end; ++contig) {
            const float total = total_depth(depth.row(contig));
            if (total == 0) continue;
            abundance.means(contig, 0) = std::log(total);
            counting[contig] = 1 / (std::max(total, 0.01F) * static_cast<float>(features.lengths[contig] + 1));
            for (std::size_t i = 0; i < samples.size(); ++i) {
                profile.means(contig, i) = std::sqrt(std::max(depth(contig, samples[i]), 0.0F) / total);
            }
        }
    });
    if (samples.size() > 1) {
        features.set(kProfile, std::move(profile),
                     {counting, read_length / 4, 0.001F / sample_count, 0.0003F / sample_count});
    }
    features.set(kAbundance, std::move(abundance), {std::move(counting), read_length, 0.01F, 0.002F});
}

void remove_gc_bias(Features& features, std::span<const float> gc, const Grouping& grouping) {
    const auto groups = features.anchors(grouping);
    const auto centres = fit_centres(features, groups);
    for (const auto kind : {kAbundance, kProfile}) {
        View& view = features.views[kind];
        const Regression empty{.moments = std::vector<Terms>(view.means.columns)};
        std::vector<Regression> parts(groups.size(), empty);
        parallel_for(groups.size(), [&](std::size_t group) {
            parts[group].add_group(view, gc, groups[group], centres[kind].means.row(group));
        });
        Regression regression = empty;
        for (const Regression& part : parts) regression.add(part);
        std::vector<Terms> slopes;
        for (std::size_t column = 0; column < view.means.columns; ++column) slopes.push_back(regression.solve(column));
        parallel_chunks(view.means.rows, kChunkRows, [&](std::size_t begin, std::size_t end) {
            for (std::size_t contig = begin; contig < end; ++contig) {
                if (std::isnan(gc[contig])) continue;
                const Terms terms = gc_terms(gc[contig]);
                for (std::size_t column = 0; column < slopes.size(); ++column) {
                    view.means(contig, column) -=
                        static_cast<float>(slopes[column][0] * terms[0] + slopes[column][1] * terms[1]);
                }
            }
        });
    }
}

}  // namespace magloom::contigs
