#include "linker.hpp"
#include "magloom/plugin.hpp"

namespace magloom::pairs {
namespace {

struct Link final : Stage {
    Input<MatePairs> pairs{this, "pairs", "Read pairs whose mates lie on two contigs."};
    Param<std::uint32_t> min_pairs{this, "min_pairs", "Fewest pairs that make a link.", {.value = 3, .min = 1}};
    Param<std::uint32_t> min_quality{
        this, "min_quality", "Lowest mapping quality of either mate.", {.value = 10, .max = 255}};
    Param<double> min_identity{
        this, "min_identity", "Lowest identity of either mate to its contig.", {.value = 0.95, .min = 0, .max = 1}};
    Param<std::uint32_t> insert_size{this,
                                     "insert_size",
                                     "Length of the stretch that must hold half of the reads; else each file's median.",
                                     {.min = 1}};
    Output<Graph> graph{this, "graph", "The linked contigs."};

    void run(Context& context) override {
        Graph linked = link_contigs(*pairs, {*min_pairs, *min_quality, *min_identity, insert_size.get()});
        context.info("{} links from {} pairs that join two contigs", linked.edge_count(), pairs->pairs.size());
        if (pairs->pairs.empty()) {
            context.warn("no read pair joins two contigs, so there are no paired-end links; align the mates together");
        }
        graph.set(std::move(linked));
    }
};

}  // namespace
}  // namespace magloom::pairs

MAGLOOM_PLUGIN("pairs", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::pairs::Link>("link", "Links contigs that read pairs join, by METAMVGL's rule.");
}
