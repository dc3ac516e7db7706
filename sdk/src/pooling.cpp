#include "magloom/pooling.hpp"

#include <Eigen/Core>

#include "magloom/parallel.hpp"

namespace magloom {
namespace {

Eigen::Map<const Eigen::VectorXf> vector_of(std::span<const float> values) {
    return {values.data(), std::ssize(values)};
}

}  // namespace

float squared_distance(std::span<const float> first, std::span<const float> second) {
    return (vector_of(first) - vector_of(second)).squaredNorm();
}

Members View::known_rows() const {
    Members rows;
    for (std::uint32_t row = 0; row < weights.size(); ++row) {
        if (knows(row)) rows.push_back(row);
    }
    return rows;
}

View View::blank(std::size_t rows) const {
    return {Matrix(rows, means.columns), std::vector<float>(rows), scatter, drift, say};
}

View View::select(Rows rows) const {
    return weights.empty() ? *this : View{means.select(rows), select_rows(weights, rows), scatter, drift, say};
}

View View::pool(std::span<const Members> groups, int reweightings) const {
    View pools = blank(groups.size());
    parallel_chunks(groups.size(), groups.size() / 256 + 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t group = begin; group < end; ++group) pools.refit(group, *this, groups[group], reweightings);
    });
    return pools;
}

void View::refit(std::size_t row, const View& pieces, std::span<const std::uint32_t> members, int reweightings) {
    // The sum is kept apart, or threads that refit neighbouring rows would fight over their cache lines.
    Eigen::VectorXf sum(means.columns);
    const auto mean = means.row(row);
    for (int round = 0; round <= reweightings; ++round) {
        sum.setZero();
        float total = 0;
        for (const auto piece : members) {
            if (!pieces.knows(piece)) continue;
            const auto point = pieces.means.row(piece);
            float weight = pieces.weights[piece];
            if (round > 0) weight *= scatter.influence(squared_distance(point, mean) * weight);
            sum += weight * vector_of(point);
            total += weight;
        }
        weights[row] = total;
        if (total > 0) sum /= total;
        std::ranges::copy(sum, mean.begin());
    }
}

void View::absorb(std::size_t row, std::span<const float> point, float weight) {
    if (weight == 0) return;
    const float share = weight / (weights[row] += weight);
    const auto mean = means.row(row);
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += share * (point[i] - mean[i]);
}

Spread spread_toward(const View& pieces, std::span<const std::uint32_t> members, std::span<const float> centre,
                     std::span<const float> other, const SpreadLimits& limits) {
    const Eigen::VectorXf axis = (vector_of(other) - vector_of(centre)).normalized();
    Spread spread;
    for (std::size_t i = 0; i < members.size(); i += members.size() / limits.pieces + 1) {
        if (!pieces.knows(members[i])) continue;
        const float offset = (vector_of(pieces.means.row(members[i])) - vector_of(centre)).dot(axis);
        const float weight = pieces.weights[members[i]];
        spread.squares += std::min(offset * offset * weight, limits.square);
        spread.weight += weight;
        ++spread.count;
    }
    return spread;
}

}  // namespace magloom
