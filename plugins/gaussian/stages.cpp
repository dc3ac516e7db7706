#include "magloom/plugin.hpp"
#include "moments.hpp"
#include "pieces.hpp"

namespace magloom::gaussian {
namespace {

struct Fit final : Stage {
    Input<Matrix> points{this, "points", "A feature vector for each row."};
    Input<Labels> groups{this, "groups", "The rows that each model is fitted to."};
    Param<double> variance_floor{this,
                                 "variance_floor",
                                 "Share of a column's overall variance that is added to each group's.",
                                 {.value = 0.01, .min = 0, .max = 100}};
    Output<Matrix> means{this, "means", "A row for each group."};
    Output<Matrix> variances{this, "variances", "A row for each group."};

    void run(Context&) override {
        require_rows("groups", groups->size(), points->rows);
        Models models = fit(*points, *groups, *variance_floor);
        means.set(std::move(models.means));
        variances.set(std::move(models.variances));
    }
};

struct JoinPieces final : Stage {
    static constexpr JoinRules kDefaults{};
    static constexpr std::size_t kMostClusters = 3'000;

    Input<Labels> clusters{this, "clusters", "Clusters of a sample of the reads."};
    Input<Matrix> composition{this, "composition", "Each read's composition profile."};
    Input<Matrix> depth{this, "depth", "Each read's depth, in the first column."};
    Input<Matrix> bases{this, "bases", "The bases that each sampled read stands for, from sample.draw."};
    Param<double> distance{
        this,
        "distance",
        "Clusters this close in composition (standard deviations) and log depth are joined; 0 joins none.",
        {.value = kDefaults.distance, .min = 0}};
    Param<double> min_genome{
        this,
        "min_genome",
        "A small cluster that stands for fewer bases of genome is joined to a near one, or dropped.",
        {.value = kDefaults.min_genome, .min = 0}};
    Output<Labels> joined{this, "clusters", "A cluster for each genome."};

    void run(Context& context) override {
        require_rows("composition", composition->rows, clusters->size());
        require_rows("depth", depth->rows, clusters->size());
        require_rows("bases", bases->rows, clusters->size());
        if (clusters->group_count() > kMostClusters) {
            throw InputError("{} clusters are too many to compare in pairs (at most {}): cluster more coarsely",
                             clusters->group_count(), kMostClusters);
        }
        Labels result = join_pieces(*clusters, *composition, *depth, *bases, {*distance, *min_genome});
        context.info("{} clusters make {} genomes", clusters->group_count(), result.group_count());
        joined.set(std::move(result));
    }
};

}  // namespace
}  // namespace magloom::gaussian

MAGLOOM_PLUGIN("gaussian", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::gaussian::Fit>("fit", "Describes each group by the mean and variance of each column.");
    plugin.stage<magloom::gaussian::JoinPieces>("join-pieces",
                                                "Rejoins clusters of reads that are pieces of one genome.");
}
