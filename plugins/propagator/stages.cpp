#include <cmath>
#include <numeric>

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/plugin.hpp"
#include "propagate.hpp"
#include "reluctance.hpp"

namespace magloom::propagator {
namespace {

Labels with_verdicts(Labels labels, std::span<const Verdict> verdicts, double min_confidence) {
    const auto outside = static_cast<std::int32_t>(labels.group_count());
    const std::uint8_t kept = labels.reason_code("starting bin");
    const std::uint8_t spread = labels.reason_code("propagated");
    const std::uint8_t tied = labels.reason_code("equally close to two bins");
    const std::uint8_t unreached = labels.reason_code("no path to a bin");
    const std::uint8_t distant = labels.reason_code("too far from a bin");
    labels.confidence.resize(labels.size(), NAN);
    for (std::size_t vertex = 0; vertex < labels.size(); ++vertex) {
        const Verdict& verdict = verdicts[vertex];
        std::uint8_t& reason = labels.reasons[vertex];
        if (verdict.bin < 0) {
            if (reason == 0) reason = labels.groups[vertex] == Labels::kNone ? unreached : kept;
        } else if (verdict.bin == outside || verdict.best < min_confidence * verdict.total) {
            if (reason == 0) reason = distant;
        } else if (verdict.is_tie()) {
            reason = tied;
        } else {
            reason = spread;
            labels.groups[vertex] = verdict.bin;
            labels.confidence[vertex] = static_cast<float>(verdict.best / verdict.total);
        }
    }
    return labels;
}

ReportSection describe(const std::vector<const Graph*>& graphs, const Propagation& result) {
    ReportSection section{"Views",
                          "Labels spread through all these graphs at once. One that they fit better weighs more.",
                          {"graph", "edges", "weight"}};
    for (std::size_t view = 0; view < graphs.size(); ++view) {
        section.rows.push_back({graphs[view]->name, std::to_string(graphs[view]->edge_count()),
                                fmt::format("{:.3f}", result.view_weights[view])});
    }
    return section;
}

struct MultiView final : Stage {
    InputList<Graph> graphs{this, "views", "One or more graphs over the items, with weights above 0."};
    Input<Labels> bins{this, "bins", "The starting labels, which stay as they are."};
    OptionalInput<Matrix> reluctance{this, "reluctance",
                                     "One column: the weight that ties each item to no bin at all."};
    Param<double> min_confidence{this,
                                 "min_confidence",
                                 "The least share of an item's scores that its label must have.",
                                 {.value = 0, .min = 0, .max = 1}};
    Param<std::string> laplacian{this,
                                 "laplacian",
                                 "The paper's normalised Laplacian, or the random walk of its authors' program.",
                                 {.value = "random-walk", .choices = {"random-walk", "normalised"}}};
    Param<std::uint32_t> max_rounds{
        this, "max_rounds", "The most times to solve for labels and weigh the views.", {.value = 100, .min = 1}};
    Param<double> tolerance{
        this, "tolerance", "Stop once no view's weight changes by this much.", {.value = 1e-8, .min = 0}};
    Param<double> exact_work{this,
                             "exact_work",
                             "Multiplications a round for exact solutions; what needs more is approximated.",
                             {.value = 1e9, .min = 0, .max = 1e12}};
    Output<Labels> spread{this, "bins", "With a label for each item that a path joins to a labelled one."};
    Output<Graph> combined{this, "graph", "Every edge of any view, with weight 1."};

    void run(Context& context) override {
        const std::vector<const Graph*> list = graphs.get();
        if (list.empty()) throw UsageError("labels cannot spread without a graph");
        for (const Graph* graph : list) require_rows("views", graph->size(), bins->size());
        if (reluctance) require_rows("reluctance", reluctance->rows, bins->size());
        if (reluctance && reluctance->columns != 1) throw UsageError("`reluctance` must have one column");

        const Laplacian kind = *laplacian == "normalised" ? Laplacian::normalised : Laplacian::random_walk;
        Views views = reluctance ? views_with_outside(list, reluctance->values, kind) : Views(list, kind);
        std::vector<std::int32_t> labels = bins->groups;
        if (reluctance) labels.push_back(static_cast<std::int32_t>(bins->group_count()));
        const Propagation result = propagate(views, labels, {*max_rounds, *tolerance, *exact_work});
        const ReportSection section = describe(list, result);
        for (const auto& row : section.rows) context.info("{}: {} edges, weight {}", row[0], row[1], row[2]);
        context.debug("{} rounds", result.rounds);
        if (result.approximated > 0) context.info("{} items were solved approximately", result.approximated);
        if (list.size() > 1 || !reluctance) context.report(section);
        spread.set(with_verdicts(*bins, result.verdicts, *min_confidence));
        std::vector<std::uint32_t> items(bins->size());
        std::ranges::iota(items, 0);
        combined.set(reluctance ? views.graph().select(items) : views.release_graph());
    }
};

}  // namespace
}  // namespace magloom::propagator

MAGLOOM_PLUGIN("propagator", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::propagator::MultiView>("multi-view",
                                                 "Spreads labels through several graphs, and learns their weights.");
}
