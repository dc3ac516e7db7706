#include "moments.hpp"

#include <algorithm>
#include <numeric>

namespace magloom::gaussian {

Moments::Moments(const Matrix& points, Rows rows) : Moments(points.columns) {
    for (const std::uint32_t row : rows) {
        if (!points.has_row(row)) continue;
        ++count;
        for (std::size_t column = 0; column < points.columns; ++column) {
            const double gap = points(row, column) - means[column];
            means[column] += gap / count;
            squares[column] += gap * (points(row, column) - means[column]);
        }
    }
}

void Moments::merge(const Moments& other) {
    if (other.count == 0) return;
    const double share = other.count / (count + other.count);
    for (std::size_t column = 0; column < means.size(); ++column) {
        const double gap = other.means[column] - means[column];
        means[column] += share * gap;
        squares[column] += other.squares[column] + gap * gap * count * share;
    }
    count += other.count;
}

double separation(const Moments& first, const Moments& second) {
    double sum = 0;
    for (std::size_t column = 0; column < first.means.size(); ++column) {
        const double gap = first.means[column] - second.means[column];
        if (gap != 0)
            sum += gap * gap * (first.count + second.count) / (first.squares[column] + second.squares[column]);
    }
    return std::sqrt(sum / static_cast<double>(first.means.size()));
}

Models fit(const Matrix& points, const Labels& groups, double variance_floor) {
    std::vector<Moments> each;
    Moments all(points.columns);
    for (const auto& rows : groups.members()) all.merge(each.emplace_back(points, rows));

    Matrix blank(each.size(), points.columns, Matrix::kMissing);
    blank.column_names = points.column_names;
    Models models{blank, blank};
    // For columns that are constant over all groups.
    const double total_variance = std::accumulate(all.squares.begin(), all.squares.end(), 0.0) / all.count;
    const double least = total_variance > 0 ? std::max(1e-7 * total_variance, 1e-30) : 1;
    for (std::size_t group = 0; group < each.size(); ++group) {
        for (std::size_t column = 0; column < points.columns && each[group].count > 0; ++column) {
            models.means(group, column) = static_cast<float>(each[group].means[column]);
            models.variances(group, column) =
                static_cast<float>(each[group].variance(column) + variance_floor * all.variance(column) + least);
        }
    }
    return models;
}

}  // namespace magloom::gaussian
