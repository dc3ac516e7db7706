#include <cmath>

#include "ambiguous.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/plugin.hpp"

namespace magloom::cleaner {
namespace {

struct RemoveAmbiguous final : Stage {
    Input<Graph> graph{this, "graph", "Distances count its edges, whatever their weights."};
    Input<Labels> bins{this, "bins", "The labels to check."};
    Param<std::uint32_t> reach{
        this, "reach", "Look no further than this many edges. By default there is no limit.", {.min = 0}};
    Output<Labels> kept{this, "bins", "The labels that no closest labelled vertex contradicts."};

    void run(Context& context) override {
        require_rows("bins", bins->size(), graph->size());
        const auto ambiguous = find_ambiguous(*graph, bins->groups, reach.get().value_or(UINT32_MAX));
        Labels labels = *bins;
        const std::uint8_t reason = labels.reason_code("next to another bin");
        for (const auto vertex : ambiguous) {
            labels.groups[vertex] = Labels::kNone;
            labels.reasons[vertex] = reason;
            if (!labels.confidence.empty()) labels.confidence[vertex] = NAN;
        }
        context.info("removed {} ambiguous labels", ambiguous.size());
        kept.set(std::move(labels));
    }
};

struct DropConflicts final : Stage {
    Input<Graph> graph{this, "graph", "The graph to thin."};
    Input<Labels> bins{this, "bins", "Labels that are trusted more than its edges."};
    Param<bool> enabled{this, "enabled", "If false, the graph is passed on whole.", {.value = true}};
    Output<Graph> kept{this, "graph", "The graph without edges between two bins."};

    void run(Context& context) override {
        require_rows("bins", bins->size(), graph->size());
        if (!*enabled) return kept.set(graph.share());
        Graph thinned = without_conflicts(*graph, bins->groups);
        context.info("dropped {} of {} edges", graph->edge_count() - thinned.edge_count(), graph->edge_count());
        kept.set(std::move(thinned));
    }
};

}  // namespace
}  // namespace magloom::cleaner

MAGLOOM_PLUGIN("cleaner", MAGLOOM_VERSION, plugin) {
    using namespace magloom::cleaner;
    plugin.stage<RemoveAmbiguous>("remove-ambiguous", "Removes labels that a closest labelled vertex contradicts.");
    plugin.stage<DropConflicts>("drop-conflicts", "Removes the edges that join two bins.");
}
