#include "dbscan.hpp"
#include "magloom/plugin.hpp"

namespace magloom::dbscan {
namespace {

struct Cluster final : Stage {
    static constexpr RadiusRule kDefaults{};

    Input<Matrix> points{this, "points", "Rows to cluster. Missing rows join no cluster."};
    Param<double> radius{this, "radius", "DBSCAN's epsilon. By default, estimated from the data.", {.min = 0}};
    Param<int> neighbour{this,
                         "neighbour",
                         "The radius is estimated from each row's distance to this nearest neighbour.",
                         {.value = kDefaults.neighbour, .min = 1, .max = 10'000}};
    Param<double> knee_factor{this,
                              "knee_factor",
                              "The radius, in units of the knee of those distances when sorted.",
                              {.value = kDefaults.knee_factor, .min = 0}};
    Param<double> median_cap{this,
                             "median_cap",
                             "Most that the estimate may be, in units of the median distance; 0 sets no cap.",
                             {.value = kDefaults.median_cap, .min = 0}};
    Param<int> min_points{this,
                          "min_points",
                          "Rows within the radius of a core row, itself included.",
                          {.value = 5, .min = 1, .max = 10'000}};
    Param<std::uint32_t> min_rows{
        this, "min_rows", "Fewer rows than this are not split: they form one cluster.", {.value = 0}};
    Output<Labels> clusters{this, "clusters", "The clusters. Noise is in none."};

    void run(Context& context) override {
        const auto rows = points->finite_rows();
        Labels found(rows.size());
        if (rows.size() < *min_rows) {
            found.groups.assign(rows.size(), 0);
        } else {
            const Matrix present = points->select(rows);
            const RadiusRule rule{static_cast<std::size_t>(*neighbour), *knee_factor, *median_cap};
            const double epsilon = radius.get() ? *radius : estimate_radius(present, rule);
            found = cluster(present, epsilon, *min_points);
            context.debug("{} clusters among {} rows at radius {:.3g}", found.group_count(), rows.size(), epsilon);
        }
        const Piece<Labels> piece{rows, &found};
        clusters.set(Labels::stitch(points->rows, {&piece, 1}));
    }
};

}  // namespace
}  // namespace magloom::dbscan

MAGLOOM_PLUGIN("dbscan", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::dbscan::Cluster>("cluster",
                                           "Finds dense clusters by DBSCAN, with the radius taken from the data.");
}
