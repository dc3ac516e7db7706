#include <algorithm>

#include "alignment_pass.hpp"
#include "combine.hpp"
#include "magloom/parallel.hpp"
#include "magloom/plugin.hpp"
#include "read_pass.hpp"
#include "summary.hpp"
#include "tables.hpp"

namespace magloom::depth {
namespace {

/// What the passes over alignments and over reads have in common.
struct Measure : Stage {
    Input<Items> items{this, "items", "The contigs."};
    Param<double> min_identity{this,
                               "min_identity",
                               "Lowest identity of a read that counts; else it follows the error rate.",
                               {.min = 0, .max = 1}};
    Output<Matrix> depth{this, "depth", "Mean depth of each contig, a column for each sample."};
    Output<Matrix> variance{this, "variance", "Variance of the depth along each contig."};
    Output<Graph> links{this, "links", "How many pairs or long reads run off the ends of both contigs."};
    Output<MatePairs> pairs{this, "pairs", "Read pairs whose mates lie on two contigs, for a linker."};

    TallySettings settings(const Context& context) const {
        return {{context.scratch_directory()},
                min_identity.get(),
                depth.wanted(),
                variance.wanted(),
                links.wanted(),
                pairs.wanted()};
    }
    void publish(const std::string& title, Measurements found, Context& context) {
        report_samples(title, found.samples, context);
        depth.set(std::move(found.means));
        variance.set(std::move(found.variances));
        links.set(std::move(found.links));
        pairs.set(std::move(found.pairs));
    }
};

void start_reading(const Paths& paths, std::string_view activity, Context& context) {
    std::uint64_t bytes = 0;
    for (const std::string& file : paths.files) bytes += stored_size(file);
    context.start_progress(activity, bytes);
}

struct FromAlignments final : Measure {
    Input<Paths> files{this, "files", "SAM, BAM or CRAM files in any sort order, one for each sample."};
    OptionalInput<Paths> contigs{this, "contigs", "The contigs' FASTA file, which is the reference of a CRAM."};

    void run(Context& context) override {
        start_reading(*files, "reading alignments", context);
        const std::vector<std::string> reference = contigs ? contigs->files : std::vector<std::string>();
        publish("Alignments", measure_alignments(*items, reference, files->files, settings(context), context), context);
    }
};

struct FromReads final : Measure {
    Input<Paths> files{this, "files", "Short or long reads, or saved sketches, as sorted by samples.resolve."};
    Input<Reads> bases{this, "bases", "The contigs' bases."};

    void run(Context& context) override {
        require_rows("bases", bases->size(), items->size());
        start_reading(*files, "placing reads", context);
        Measurements found = measure_reads(*items, *bases, samples_of(*files), settings(context), context);
        if (std::ranges::max(found.samples, {}, &SampleSummary::placed_share).placed_share == 0) {
            throw InputError("no read of {}{} lies on the contigs, so the files do not belong together",
                             files->files[0], files->files.size() > 1 ? " or the other files" : "");
        }
        for (const SampleSummary& sample : found.samples) {
            if (sample.placed_share < kFittingShare || sample.filter.median_identity >= kLowestReliableIdentity)
                continue;
            context.warn(
                "{}: few seeds survive at {:.0f}% identity, so contigs under 10 kb get too little depth; align "
                "these reads and use --bam",
                sample.name, 100 * sample.filter.median_identity);
        }
        publish("Reads on contigs", std::move(found), context);
    }
};

struct SaveSketches final : Stage {
    Input<Paths> files{this, "files", "Short or long reads, as sorted by samples.resolve."};
    ResultFile sketches{this, "*.sketch", "A sketch of each sample, which stands in for its reads on any assembly."};

    void run(Context& context) override {
        const std::vector<Sample> samples = samples_of(*files);
        for (const Sample& sample : samples) {
            if (!sample.name.contains('/')) continue;
            throw InputError("sample {}: its name will be that of a file, so it cannot hold a slash", sample.name);
        }
        start_reading(*files, "sketching reads", context);
        std::vector<std::uint64_t> reads(samples.size());
        parallel_for(samples.size(), [&](std::size_t i) {
            reads[i] = save_sketch(samples[i], sketches.path(samples[i].name), context);
        });
        for (std::size_t i = 0; i < samples.size(); ++i) context.info("{}: {} reads", samples[i].name, reads[i]);
    }
};

struct FromTables final : Stage {
    Input<Paths> files{this, "files", "Depth tables of MetaBAT, CoverM, CONCOCT, VAMB or strobealign."};
    Input<Items> items{this, "items", "The contigs."};
    Output<Matrix> depth{this, "depth", "Mean depth of each contig, a column for each sample."};

    void run(Context& context) override { depth.set(read_depth_tables(*items, files->files, context)); }
};

struct Combine final : Stage {
    Input<Items> items{this, "items", "The contigs."};
    InputList<Matrix> depths{this, "depth", "Depths from several sources. A sample in two is taken from the first."};
    InputList<Matrix> variances{this, "variance", "Their variances, in the same order."};
    InputList<Graph> graphs{this, "links", "Counts of links from several sources."};
    OptionalOutput<Matrix> depth{this, "depth", "A column for each sample. Absent if there is none."};
    OptionalOutput<Matrix> variance{this, "variance", "Absent unless every source has variances."};
    OptionalOutput<Graph> links{this, "links", "The summed counts. Absent if no source has links."};

    void run(Context& context) override {
        const std::vector<const Matrix*> sources = depths.get();
        if (sources.empty()) return;
        const std::vector<Column> columns = distinct_samples(sources);
        const std::size_t repeated = all_columns(sources).size() - columns.size();
        if (repeated > 0) context.info("{} samples are given in two ways, and count once", repeated);
        Matrix joined = join_columns(sources, columns);
        require_rows("depth", joined.rows, items->size());
        warn_of_missing_rows(*items, joined, context);
        depth.set(std::move(joined));
        if (variance.wanted() && variances.get().size() == sources.size()) {
            variance.set(join_columns(variances.get(), columns));
        }
        if (!graphs.get().empty()) {
            links.set(join_links(graphs.get(), repeated > 0 ? Graph::Repeats::max : Graph::Repeats::sum));
        }
    }
};

struct Write final : Stage {
    Input<Items> items{this, "items", "The contigs."};
    OptionalInput<Matrix> depth{this, "depth", "Mean depths."};
    OptionalInput<Matrix> variance{this, "variance", "Their variances."};
    OptionalInput<Graph> links{this, "links", "Counts of links."};
    ResultFile depth_table{this, "depth.tsv", "Mean and variance of each contig in each sample, in MetaBAT's layout."};
    ResultFile link_table{this, "links.tsv", "Two contigs, and how many pairs or long reads join their ends."};

    void run(Context&) override {
        if (!depth || !variance) throw UsageError("there is nothing to measure depth from: give --bam or --reads");
        require_rows("depth", depth->rows, items->size());
        require_rows("variance", variance->values.size(), depth->values.size());
        write_depth_table(depth_table.path(), *items, *depth, *variance);
        if (!links) return;
        require_rows("links", links->size(), items->size());
        write_link_table(link_table.path(), *items, *links);
    }
};

}  // namespace
}  // namespace magloom::depth

MAGLOOM_PLUGIN("depth", MAGLOOM_VERSION, plugin) {
    using namespace magloom::depth;
    plugin.stage<FromAlignments>("from-alignments", "Depth and links from one pass over SAM, BAM or CRAM files.");
    plugin.stage<FromReads>("from-reads", "Depth and links from reads or their sketches, with no aligner.");
    plugin.stage<FromTables>("from-tables", "Reads other programs' depth tables, joined to the contigs by name.");
    plugin.stage<SaveSketches>("sketch", "Saves a sketch of each sample's reads.");
    plugin.stage<Combine>("combine", "Puts the depths and links of several sources together.");
    plugin.stage<Write>("write", "Writes depth.tsv and links.tsv.");
}
