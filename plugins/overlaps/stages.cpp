#include <algorithm>

#include "magloom/artifacts/matrix.hpp"
#include "magloom/plugin.hpp"
#include "overlap_graph.hpp"
#include "plan.hpp"

namespace magloom::overlaps {
namespace {

struct Find final : Stage {
    Input<Items> items{this, "items", "The reads' lengths, and the error rates that their qualities claim."};
    Input<Reads> reads{this, "reads", "Long reads."};
    Param<unsigned> k{this,
                      "k",
                      "Length of a seed once runs of one base are collapsed; odd. It follows the error rate.",
                      {.min = SketchPlan::kShortest, .max = SketchPlan::kLongest}};
    Param<double> density{
        this, "density", "Share of k-mers kept as seeds. It follows the error rate.", {.min = 1e-4, .max = 0.5}};
    Output<Graph> overlaps{this, "overlaps", "Joins reads of one place in one genome."};
    Output<Graph> homologs{this, "homologs", "Joins reads of one place in two related genomes."};
    Output<Matrix> depth{this, "depth", "One column: the other reads over each read's average base."};

    void run(Context& context) override {
        require_rows("reads", reads->size(), items->size());
        if (k.get() && *k % 2 == 0) throw UsageError("k must be odd, not {}", *k);
        const double error_rate = estimate_error_rate(*reads);
        SketchPlan plan = plan_sketch(error_rate, reads->known_bases());
        plan = {k.get().value_or(plan.k), density.get().value_or(plan.density)};
        context.info("{:.1f}% errors outside homopolymers: sketching one {}-mer in {:.0f}", 100 * error_rate, plan.k,
                     1 / plan.density);

        const Layout layout(*items);
        OverlapGraphs graphs =
            build_graphs(chain_matches(find_matches(*reads, layout, plan, context), layout, context), layout, *items);
        std::size_t overlapping = 0;
        for (std::size_t read = 0; read < items->size(); ++read)
            overlapping += graphs.overlaps.degree(read) > 0 ? 1 : 0;
        context.info("{} of {} reads overlap another; {} look chimeric", overlapping, items->size(), graphs.chimeras);
        context.report({"Overlaps",
                        "",
                        {"measure", "value"},
                        {{"errors outside homopolymers", fmt::format("{:.1f}%", 100 * error_rate)},
                         {"seeds", fmt::format("one {}-mer in {:.0f}", plan.k, 1 / plan.density)},
                         {"reads that overlap another", std::to_string(overlapping)},
                         {"reads that look chimeric", std::to_string(graphs.chimeras)}}});

        Matrix depths(items->size(), 1);
        depths.values = std::move(graphs.depths);
        depth.set(std::move(depths));
        overlaps.set(std::move(graphs.overlaps));
        homologs.set(std::move(graphs.homologs));
    }
};

}  // namespace
}  // namespace magloom::overlaps

MAGLOOM_PLUGIN("overlaps", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::overlaps::Find>("find",
                                          "Finds each long read's best overlaps and its depth, without aligning.");
}
