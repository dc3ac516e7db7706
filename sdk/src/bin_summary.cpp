#include "magloom/bin_summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// The known values of a bin's items, each with its item's length.
class Weighted {
public:
    template <class ValueOf>
    Weighted(const Items& items, Rows members, ValueOf value_of) {
        for (const auto item : members) {
            const double value = value_of(item);
            if (std::isnan(value)) continue;
            values_.emplace_back(value, items.lengths[item]);
            total_ += items.lengths[item];
        }
    }

    /// The highest value such that half the weight is at or above it.
    double median() {
        auto rest = std::span(values_);
        for (double wanted = total_ / 2; rest.size() > 1;) {
            const std::size_t half = rest.size() / 2;
            std::ranges::nth_element(rest, rest.begin() + static_cast<std::ptrdiff_t>(half), std::greater());
            double upper = 0;
            for (const auto& entry : rest.first(half)) upper += entry.second;
            rest = upper >= wanted ? rest.first(half) : rest.subspan(half);
            if (upper < wanted) wanted -= upper;
        }
        return rest.empty() ? NAN : rest[0].first;
    }

private:
    std::vector<std::pair<double, double>> values_;
    double total_ = 0;
};

/// The means of several columns, weighted by length and without unknown values. Each row is fetched once.
template <class RowOf>
std::vector<double> weighted_means(const Items& items, Rows members, std::size_t columns, RowOf row_of) {
    std::vector<double> sums(columns);
    std::vector<double> weights(columns);
    for (const auto item : members) {
        const float* const row = row_of(item);
        const double length = items.lengths[item];
        for (std::size_t column = 0; column < columns; ++column) {
            if (std::isnan(row[column])) continue;
            sums[column] += row[column] * length;
            weights[column] += length;
        }
    }
    for (std::size_t i = 0; i < columns; ++i) sums[i] = weights[i] == 0 ? NAN : sums[i] / weights[i];
    return sums;
}

BinSummary summarize(const Items& items, Rows members, const Matrix* depth) {
    BinSummary bin;
    bin.sequences = members.size();
    for (const auto item : members) bin.bases += items.lengths[item];
    if (!members.empty()) {
        bin.n50 = static_cast<std::uint32_t>(
            Weighted(items, members, [&](auto item) { return items.lengths[item]; }).median());
    }
    bin.gc = items.gc.empty() ? NAN : weighted_means(items, members, 1, [&](auto item) { return &items.gc[item]; })[0];
    if (depth && items.assembled) {
        bin.sample_depths =
            weighted_means(items, members, depth->columns, [&](auto item) { return depth->row(item).data(); });
    }
    for (std::size_t sample = 0; depth && !items.assembled && sample < depth->columns; ++sample) {
        bin.sample_depths.push_back(
            Weighted(items, members, [&](auto item) { return (*depth)(item, sample); }).median());
    }
    bin.depth = bin.sample_depths.empty() ? NAN : std::reduce(bin.sample_depths.begin(), bin.sample_depths.end());
    // Below a depth of 1, the reads are all that is seen of the genome.
    bin.genome_size = static_cast<double>(bin.bases) / (items.assembled ? 1 : bin.depth < 1 ? 1 : bin.depth);
    return bin;
}

}  // namespace

std::vector<BinSummary> summarize_bins(const Items& items, const Labels& bins, const Matrix* depth) {
    require_rows("bins", bins.size(), items.size());
    if (depth) require_rows("depth", depth->rows, items.size());
    const auto members = bins.members();
    std::vector<BinSummary> summaries(members.size());
    parallel_for(members.size(), [&](std::size_t bin) { summaries[bin] = summarize(items, members[bin], depth); });
    return summaries;
}

}  // namespace magloom
