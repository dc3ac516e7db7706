#include <algorithm>

#include "depth_views.hpp"
#include "genomes.hpp"
#include "junctions.hpp"
#include "magloom/artifacts/binnings.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/plugin.hpp"
#include "pockets.hpp"
#include "shared.hpp"
#include "verdicts.hpp"

namespace magloom::contigs {
namespace {

struct LinkJunctions final : Stage {
    Input<Assembly> assembly{this, "assembly", "The assembly graph and the contigs' paths through it."};
    Param<bool> enabled{this, "enabled", "Whether to use the graph.", {.value = true}};
    OptionalOutput<Graph> graph{this, "graph", "Contigs that meet in the graph. Absent if there is no graph."};

    void run(Context& context) override {
        if (!*enabled || !assembly->has_graph()) return;
        Graph junctions = junction_graph(*assembly);
        context.info("{} links between contigs", junctions.edge_count());
        graph.set(std::move(junctions));
    }
};

struct BinContigs final : Stage {
    Input<Items> items{this, "items", "The contigs."};
    Input<Reads> reads{this, "reads", "Their bases."};
    OptionalInput<Matrix> depth{this, "depth", "Mean depth, a column for each sample."};
    InputList<Graph> links{this, "links", "Graphs of contigs that may be neighbours. Heavier links are stronger."};
    OptionalInput<Assembly> assembly{this, "assembly",
                                     "Tells the circular contigs. Its coverage stands in for `depth`."};
    OptionalInput<Binnings> start{this, "start", "Binnings to improve on. Bins keep their names in the first."};
    Param<double> strictness{this,
                             "strictness",
                             "Least probability at which a contig is binned. Higher is purer and less complete.",
                             {.value = 0.5, .min = 0, .max = 1}};
    Param<std::uint32_t> min_bin_size{this,
                                      "min_bin_size",
                                      "Fewest bases in a bin, counting contigs of 1 kb or more.",
                                      {.value = 200'000, .min = 10'000}};
    Output<Labels> bins{this, "bins", "The bins, with a confidence and a reason for each contig."};
    OptionalOutput<Graph> pocket_links{this, "pockets",
                                       "The links of the contigs that fit no bin, weighted by reliability."};
    OptionalOutput<Matrix> reluctance{this, "reluctance",
                                      "How firmly each of those stays out, for propagator.multi-view."};

    void run(Context& context) override {
        require_rows("reads", reads->size(), items->size());
        if (depth) require_rows("depth", depth->rows, items->size());
        if (assembly) require_rows("assembly", assembly->contig_count(), items->size());
        Evidence evidence{*items, *reads, depth.get(), links.get()};
        for (const Graph* graph : evidence.links) require_rows("links", graph->size(), items->size());
        VerdictRules rules{static_cast<float>(*strictness), *min_bin_size};
        if (start && !start->labels.empty()) {
            for (const Labels& labels : start->labels) {
                require_rows("start", labels.size(), items->size());
                evidence.starts.push_back(labels.groups);
            }
            rules.start = &start->labels.front();
        }
        if (assembly) rules.circular = assembly->circular;

        const std::size_t sample_count = depth ? telling_samples(items->lengths, *depth).size() : 0;
        if (depth && sample_count < depth->columns) {
            context.warn("{} of {} samples have next to no depth on these contigs, and are left out",
                         depth->columns - sample_count, depth->columns);
        }
        Matrix coverage;
        if (sample_count == 0 && assembly &&
            std::ranges::any_of(assembly->coverage, [](float value) { return value > 0; })) {
            context.info("there is no depth, so the assembler's coverage stands in for it");
            coverage = Matrix(items->size(), 1);
            coverage.values = assembly->coverage;
            evidence.depth = &coverage;
        } else if (sample_count == 0) {
            context.warn("without depth, related genomes may share a bin: give --bam, --reads or --depth");
        }

        const Genomes genomes = find_genomes(evidence, *min_bin_size, context.seed());
        Labels result = pass_verdicts(*items, genomes.beliefs, rules);
        if (result.group_count() == 0) {
            context.warn("no bin: no alike contigs of {} bases or more add up to {} bases (see --min-bin-size)",
                         kAnchorLength, *min_bin_size);
        }
        if (const double share = unchecked_share(*items, result); share > 0.1) {
            context.warn(
                "{:.0f}% of the binned bases are in starting bins that are kept unchecked; a lower --min-bin-size or "
                "--strictness may let them be refined",
                100 * share);
        }
        if (pocket_links.wanted() || reluctance.wanted()) {
            Pockets pockets = find_pockets(*items, rules.circular, genomes.links, result);
            pocket_links.set(std::move(pockets.links));
            reluctance.set(std::move(pockets.reluctance));
        }
        bins.set(std::move(result));
    }
};

struct ListShared final : Stage {
    Input<Items> items{this, "items", "The contigs."};
    Input<Labels> bins{this, "bins", "The bins, with their final names."};
    OptionalInput<Matrix> depth{this, "depth", "Mean depth, a column for each sample."};
    OptionalInput<Graph> junctions{this, "junctions", "Contigs that meet in the assembly graph."};
    OptionalInput<Graph> read_links{this, "read_links", "Numbers of pairs or long reads that join two contigs."};
    ResultFile table{this, "shared.tsv", "Contigs that several genomes seem to share."};

    void run(Context& context) override {
        require_rows("bins", bins->size(), items->size());
        if (depth) require_rows("depth", depth->rows, items->size());
        if (junctions) require_rows("junctions", junctions->size(), items->size());
        if (read_links) require_rows("read_links", read_links->size(), items->size());
        if (bins->names.size() < bins->group_count()) throw UsageError("`bins` must be named, as by results.name");

        const auto shared = find_shared(*items, *bins, depth.get(), junctions.get(), read_links.get());
        OutputFile file(table.path());
        file.write("name\tlength\tshared_by\tassigned\n");
        for (const auto& [contig, sharers] : shared) {
            for (const auto bin : sharers) {
                file.print("{}\t{}\t{}\t{}\n", items->names[contig], items->lengths[contig], bins->names[bin],
                           bin == bins->groups[contig] ? "yes" : "no");
            }
        }
        file.close();
        context.info("{} contigs are shared by several bins", shared.size());
    }
};

}  // namespace
}  // namespace magloom::contigs

MAGLOOM_PLUGIN("contigs", MAGLOOM_VERSION, plugin) {
    using namespace magloom::contigs;
    plugin.stage<LinkJunctions>("junctions", "Links the contigs that meet in the assembly graph, less so at repeats.");
    plugin.stage<BinContigs>("bin",
                             "Bins contigs by composition, depth and links, from starting bins or from nothing.");
    plugin.stage<ListShared>("shared",
                             "Lists the contigs that are linked to several bins and deep enough for them all.");
}
