#include "pieces.hpp"

#include <algorithm>

#include "magloom/agglomerate.hpp"
#include "moments.hpp"

namespace magloom::gaussian {
namespace {

/// A repeat or an island differs from the rest of its genome by more than two ordinary pieces do.
constexpr double kFragmentReach = 2.5;
/// A cluster with this share of the bases is worth a bin even if its genome is tiny, as a phage's is.
constexpr double kNotableShare = 0.05;

struct Cluster {
    Moments composition;
    double log_depth;
    double bases;
};

double sum_of(const Matrix& column, Rows rows) {
    double sum = 0;
    for (const std::uint32_t row : rows) sum += column.has_row(row) ? column(row, 0) : 0;
    return sum;
}

double median_depth(const Matrix& depth, Rows rows) {
    std::vector<float> values;
    for (const std::uint32_t row : rows) values.push_back(depth.has_row(row) ? std::max(depth(row, 0), 1.0F) : 1);
    if (values.empty()) return 1;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

}  // namespace

Labels join_pieces(const Labels& clusters, const Matrix& composition, const Matrix& depth, const Matrix& bases,
                   const JoinRules& rules) {
    std::vector<Cluster> pieces;
    std::vector<Edge> pairs;
    double clustered = 0;
    for (const auto& rows : clusters.members()) {
        const auto index = static_cast<std::uint32_t>(pieces.size());
        pieces.push_back({Moments(composition, rows), std::log(median_depth(depth, rows)), sum_of(bases, rows)});
        clustered += pieces[index].bases;
        for (std::uint32_t other = 0; other < index; ++other) {
            if (pieces[index].composition.count * pieces[other].composition.count > 0) pairs.push_back({other, index});
        }
    }
    const auto is_fragment = [&](const Cluster& piece) {
        return piece.bases < kNotableShare * clustered && piece.bases / std::exp(piece.log_depth) < rules.min_genome;
    };
    const auto gain = [&](std::uint32_t first, std::uint32_t second, float) {
        const Cluster &one = pieces[first], &other = pieces[second];
        const double limit = is_fragment(one) == is_fragment(other) ? rules.distance : kFragmentReach * rules.distance;
        return limit - std::hypot(separation(one.composition, other.composition), one.log_depth - other.log_depth);
    };
    const auto merge = [&](std::uint32_t kept, std::uint32_t absorbed) {
        Cluster &whole = pieces[kept], &part = pieces[absorbed];
        whole.bases += part.bases;
        whole.composition.merge(part.composition);
        whole.log_depth += (part.log_depth - whole.log_depth) * part.composition.count / whole.composition.count;
    };
    const auto owners = agglomerate(Graph::from_edges(pieces.size(), pairs), {gain, merge});

    Labels joined(clusters.size());
    for (std::size_t row = 0; row < clusters.size(); ++row) {
        if (clusters.groups[row] == Labels::kNone) continue;
        const std::uint32_t owner = owners[clusters.groups[row]];
        if (!is_fragment(pieces[owner])) joined.groups[row] = static_cast<std::int32_t>(owner);
    }
    joined.drop_empty_groups();
    return joined;
}

}  // namespace magloom::gaussian
