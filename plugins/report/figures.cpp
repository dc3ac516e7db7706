#include "figures.hpp"

#include <numeric>

#include "magloom/random.hpp"

namespace magloom::report {

Figure map_figure(const Matrix& points, const Labels* panels) {
    Figure figure;
    auto rows = points.finite_rows();
    if (rows.size() > kMostDots) {
        Random(0).shuffle(rows);
        rows.resize(kMostDots);
    }
    for (const std::uint32_t row : rows) {
        const std::int32_t panel = panels ? panels->groups[row] : 0;
        if (panel != Labels::kNone) figure.dots.push_back({row, panel, points(row, 0), points(row, 1)});
    }
    return figure;
}

Figure gc_figure(const Run& run) {
    const Items& items = run.items;
    Figure figure{
        run.depth ? "GC against depth" : "GC against length", "GC (%)", run.depth ? "Depth" : "Length", true, {}};
    if (items.gc.empty()) return figure;

    // The unbinned come first. Each group's dots go by the square root of its bases.
    std::vector<double> bases{static_cast<double>(items.total_length())};
    for (const BinSummary& bin : run.summaries) {
        bases.push_back(static_cast<double>(bin.bases));
        bases.front() -= bases.back();
    }
    double root_sum = 0;
    for (const double each : bases) root_sum += std::sqrt(each);
    std::vector<double> dots_per_base;
    dots_per_base.reserve(bases.size());
    for (const double each : bases) dots_per_base.push_back(kMostDots / root_sum / std::sqrt(each));

    Random random(0);
    for (std::uint32_t item = 0; item < items.size(); ++item) {
        const double chance = items.lengths[item] * dots_per_base[run.bins.groups[item] + 1];
        if (items.size() > kMostDots && !(random.uniform() < chance)) continue;
        const auto height = run.depth ? std::reduce(run.depth->row(item).begin(), run.depth->row(item).end())
                                      : static_cast<float>(items.lengths[item]);
        if (height > 0 && std::isfinite(height + items.gc[item]))
            figure.dots.push_back({item, 0, 100 * items.gc[item], height});
    }
    return figure;
}

}  // namespace magloom::report
