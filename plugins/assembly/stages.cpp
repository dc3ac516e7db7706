#include <malloc.h>

#include "contig_graph.hpp"
#include "folder.hpp"
#include "headers.hpp"
#include "magloom/artifacts/paths.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/parallel.hpp"
#include "magloom/plugin.hpp"
#include "megahit.hpp"
#include "placement.hpp"

namespace magloom::assembly {
namespace {

std::optional<std::string> file_of(const OptionalInput<Paths>& input) {
    return input ? std::optional(input->files.front()) : std::nullopt;
}

struct Locate final : Stage {
    OptionalInput<Paths> folder{this, "assembly", "An assembler's output folder."};
    OptionalInput<Paths> given_contigs{this, "contigs", "The contigs, in place of the folder's."};
    OptionalInput<Paths> given_graph{this, "graph", "The graph, in place of the folder's."};
    OptionalInput<Paths> given_paths{this, "paths", "The contigs' paths, in place of the folder's."};
    Output<Paths> contigs{this, "contigs", "The FASTA file of contigs."};
    OptionalOutput<Paths> graph{this, "graph", "The graph file, if there is one."};
    OptionalOutput<Paths> paths{this, "paths", "The file of paths, if there is one."};

    void run(Context& context) override {
        AssemblyFiles files{file_of(given_contigs), file_of(given_graph), file_of(given_paths)};
        if (folder) {
            files = find_assembly_files(folder->files.front(), files);
            context.info("contigs: {}; graph: {}; paths: {}", files.contigs.value_or("none"),
                         files.graph.value_or("none"), files.paths.value_or("none"));
        }
        if (!files.contigs) throw UsageError("give the contigs, with --contigs or --assembly");
        if (files.paths && !files.graph) throw UsageError("--paths needs the --graph that the paths run through");
        contigs.set(Paths{{*files.contigs}});
        if (files.graph) graph.set(Paths{{*files.graph}});
        if (files.paths) paths.set(Paths{{*files.paths}});
    }
};

struct Load final : Stage {
    Input<Items> items{this, "items", "The contigs."};
    Input<Reads> reads{this, "reads", "Their bases."};
    Input<Paths> contigs{this, "contigs", "Their FASTA file, for what its headers say."};
    OptionalInput<Paths> graph{this, "graph", "GFA 1, FASTG or ASQG. MEGAHIT's contigs need none."};
    OptionalInput<Paths> paths{this, "paths", "contigs.paths, assembly_info.txt or contigpath.tsv."};
    Output<Assembly> output{this, "assembly",
                            "The graph, if there is one, and what the assembler says of each contig."};

    void run(Context& context) override {
        require_rows("reads", reads->size(), items->size());
        Assembly assembly;
        Assembly stated = without_graph(items->size());
        // Side by side, since each may wait for a gzip stream.
        parallel_for(2, [&](std::size_t task) {
            if (task == 0) assembly = load_graph(context);
            if (task == 1) add_header_facts(contigs->files.front(), *items, stated);
        });
        for (std::size_t contig = 0; contig < items->size(); ++contig) {
            if (!std::isnan(stated.coverage[contig])) assembly.coverage[contig] = stated.coverage[contig];
            assembly.circular[contig] |= stated.circular[contig];
        }
        malloc_trim(0);  // Later steps' long arrays cannot reuse the many short ones that the parts and paths had.
        if (assembly.has_graph()) describe(assembly, context);
        output.set(std::move(assembly));
    }

    Assembly load_graph(Context& context) const {
        if (graph) return place_contigs(read_graph(graph->files.front()), file_of(paths), *items, *reads);
        const auto k = megahit_k(*items);
        if (!k) return without_graph(items->size());
        context.info("the contigs are MEGAHIT's, so their overlaps of {} bases give the graph", *k);
        return graph_from_overlaps(*items, *reads, *k);
    }

    void describe(const Assembly& assembly, Context& context) const {
        std::size_t strays = 0;
        std::size_t example = 0;
        for (std::size_t contig = 0; contig < items->size(); ++contig) {
            if (assembly.path(contig).empty() && strays++ == 0) example = contig;
        }
        context.info("{} segments and {} links; {} of {} contigs are in the graph", assembly.segment_count(),
                     assembly.links.size(), items->size() - strays, items->size());
        if (20 * strays <= items->size()) return;
        context.warn("{} of {} contigs, such as '{}', are not in the graph; check that the files are of one assembly",
                     strays, items->size(), excerpt(items->names[example]));
    }
};

struct ContigGraph final : Stage {
    Input<Assembly> assembly{this, "assembly", "The assembly, which must have a graph."};
    Param<std::string> contact{this,
                               "contact",
                               "Whether a link counts anywhere along a contig's path, or only at the ends of one.",
                               {.value = "ends", .choices = {"ends", "anywhere"}}};
    Param<std::uint32_t> max_sharing{
        this, "max_sharing", "Ignore segments that lie in more contigs than this.", {.value = 32, .min = 1}};
    Output<Graph> output{this, "graph", "An edge of weight 1 between contigs whose segments are linked."};

    void run(Context& context) override {
        if (!assembly->has_graph()) {
            throw UsageError("an assembly graph is needed: give --graph, or an --assembly folder that holds one");
        }
        Graph graph = contig_graph(*assembly, *contact == "ends" ? Contact::ends : Contact::anywhere, *max_sharing);
        context.info("{} edges between contigs", graph.edge_count());
        if (graph.edge_count() == 0) context.warn("the assembly graph joins no two contigs, so it cannot move a label");
        output.set(std::move(graph));
    }
};

}  // namespace
}  // namespace magloom::assembly

MAGLOOM_PLUGIN("assembly", MAGLOOM_VERSION, plugin) {
    using namespace magloom::assembly;
    plugin.stage<Locate>("locate", "Finds the contigs, graph and paths in an assembler's output folder.");
    plugin.stage<Load>("load", "Reads any assembler's graph, and finds each contig's path through it.");
    plugin.stage<ContigGraph>("contig-graph", "Turns the graph of segments into a graph of contigs.");
}
