#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/matrix.hpp"

/// Pieces of genomes, such as contigs or groups of reads, as uncertain points; and pools of them, which are surer.
namespace magloom {

using Members = std::vector<std::uint32_t>;

float squared_distance(std::span<const float> first, std::span<const float> second);

/// Student's t, under which an island or a repeat costs a bounded amount. A `ratio` is a squared distance over the
/// variance of one coordinate.
struct Student {
    float dimensions = 0;  ///< Those that the points span.
    float tail = 1;        ///< Degrees of freedom.

    float slope() const { return (dimensions + tail) / 2; }
    /// The log density, relative to that at the centre.
    float log_kernel(float ratio) const { return -slope() * std::log(1 + ratio / tail); }
    /// Up to a constant.
    float log_density(float distance, float variance) const {
        return log_kernel(distance / variance) - dimensions / 2 * std::log(variance);
    }
    /// How much a point this far out counts toward its centre, from 0 to 1.
    float influence(float ratio) const { return std::min(1.0F, (dimensions + tail) / (tail + ratio)); }
};

/// How a piece lies to a pool.
struct Residual {
    float distance;  ///< Squared.
    float pool_variance;

    /// What it would be had the piece, which gave this share of the pool's weight, been left out.
    Residual without(float share) const {
        return {distance / ((1 - share) * (1 - share)), pool_variance / (1 - share)};
    }
};

/// One kind of evidence, such as composition or depth: where each piece or pool lies, and how surely.
struct View {
    Matrix means;
    /// The inverse of the variance of each coordinate. 0 for a row that has no point; empty if none has.
    std::vector<float> weights;
    Student scatter;  ///< Of pieces about their genome's centre.
    float drift = 0;  ///< The variance between large parts of one genome, which no amount of pooling removes.
    float say = 1;    ///< A factor on this view's log likelihoods, where they are added to those of others.

    bool knows(std::size_t row) const { return !weights.empty() && weights[row] > 0; }
    Members known_rows() const;
    float variance(std::size_t row) const { return 1 / weights[row]; }
    Residual residual(std::size_t row, const View& pools, std::size_t pool) const {
        return {squared_distance(means.row(row), pools.means.row(pool)), pools.variance(pool)};
    }

    /// A view of the same kind whose rows have no point yet.
    View blank(std::size_t rows) const;
    View select(Rows rows) const;
    /// A row for each group: see refit().
    View pool(std::span<const Members> groups, int reweightings = 0) const;
    /// Makes a row the weighted mean of some pieces. Each reweighting makes it more robust to outliers.
    /// Threads may change different rows at once, here and in absorb().
    void refit(std::size_t row, const View& pieces, std::span<const std::uint32_t> members, int reweightings = 0);
    /// Pools a point of this weight into a row.
    void absorb(std::size_t row, std::span<const float> point, float weight);
};

/// How some pieces scatter along one line.
struct Spread {
    float squares = 0;  ///< The sum of their squared offsets, each in its own variances.
    float count = 0;
    float weight = 0;
};

struct SpreadLimits {
    std::size_t pieces = SIZE_MAX;  ///< Of more members, an even sample is taken.
    float square = INFINITY;        ///< What one piece may add to the squares.
};

/// The scatter about `centre` along the line to `other`, which must be another point. Each genome varies in directions
/// of its own, and a gap in such a direction means less.
Spread spread_toward(const View& pieces, std::span<const std::uint32_t> members, std::span<const float> centre,
                     std::span<const float> other, const SpreadLimits& limits = {});

}  // namespace magloom
