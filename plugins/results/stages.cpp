#include <algorithm>
#include <cmath>

#include "bandage.hpp"
#include "bin_files.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/plugin.hpp"
#include "naming.hpp"
#include "tables.hpp"

namespace magloom::results {
namespace {

void require_named(std::size_t item_count, const Labels& bins) {
    require_rows("bins", bins.size(), item_count);
    if (bins.names.size() != bins.group_count()) throw UsageError("input 'bins' must come from results.name");
}

struct Name final : Stage {
    Input<Items> items{this, "items", "The sequences."};
    Input<Labels> bins{this, "bins", "A binning."};
    OptionalInput<Labels> previous{this, "previous",
                                   "The binning that was refined. No new bin takes one of its names."};
    Param<std::string> prefix{this, "prefix", "Put before every bin's name, such as the sample's.", {.value = ""}};
    Output<Labels> named{this, "bins", "The bins by falling size, each with a name."};

    void run(Context& context) override {
        // The binning is done by now, and a prefix is no reason to lose it.
        const std::string safe = (*prefix).empty() ? "" : file_stems({*prefix})[0];
        if (safe != *prefix)
            context.warn("the prefix '{}' is written as '{}', to be safe in file names", *prefix, safe);
        named.set(name_bins(*items, *bins, previous ? previous->names : std::vector<std::string>(), safe));
    }
};

struct Tables final : Stage {
    Input<Items> items{this, "items", "The sequences."};
    Input<Labels> bins{this, "bins", "The named bins."};
    OptionalInput<Labels> previous{this, "previous", "The binning that was refined."};
    OptionalInput<Matrix> depth{this, "depth", "Each sequence's depth, in a column for each sample."};
    Param<std::string> sample{this, "sample", "The sample's name in the CAMI file; 'sample' if empty.", {.value = ""}};
    ResultFile membership{this, "membership.tsv", "The name and bin of each binned sequence."};
    ResultFile assignments{this, "assignments.tsv", "Every sequence, with its bin, confidence and the reason."};
    ResultFile summary{this, "summary.tsv", "A row for each bin."};
    ResultFile cami{this, "cami.binning", "The binning in CAMI's format."};
    ResultFile multiqc{this, "magloom_mqc.tsv", "The summary, for MultiQC."};

    void run(Context& context) override {
        require_named(items->size(), *bins);
        if (previous) require_rows("previous", previous->size(), items->size());
        const auto summaries = summarize_bins(*items, *bins, depth.get());
        write_membership(membership.path(), *items, *bins);
        write_assignments(assignments.path(), *items, *bins, previous.get());
        write_summary(summary.path(), *bins, summaries, sample_names());
        write_cami(cami.path(), *items, *bins, (*sample).empty() ? "sample" : *sample);
        if (summaries.empty()) return context.warn("no bin was found ({})", tally_reasons(*bins));
        write_multiqc(multiqc.path(), *bins, summaries);

        double binned = 0;
        for (const BinSummary& bin : summaries) binned += static_cast<double>(bin.bases);
        context.info("{} bin{} with {:.1f}% of the bases", summaries.size(), summaries.size() == 1 ? "" : "s",
                     100 * binned / static_cast<double>(std::max<std::uint64_t>(1, items->total_length())));
    }

    /// One sample needs no column beside the total.
    std::vector<std::string> sample_names() const {
        if (!depth || depth->columns < 2) return {};
        std::vector<std::string> names = depth->column_names;
        while (names.size() < depth->columns) names.push_back(std::to_string(names.size() + 1));
        return names;
    }
};

struct Bandage final : Stage {
    Input<Assembly> assembly{this, "assembly", "The assembly. Without a graph, nothing is written."};
    Input<Labels> bins{this, "bins", "The named bins."};
    ResultFile colours{this, "bandage.csv", "The bin and colour of each segment of the graph, for Bandage."};

    void run(Context& /*context*/) override {
        require_named(assembly->contig_count(), *bins);
        if (assembly->has_graph()) write_bandage(colours.path(), *assembly, *bins);
    }
};

struct Sequences final : Stage {
    Input<Items> items{this, "items", "The sequences."};
    Input<Paths> files{this, "files", "The files that they came from, as sequences.load gives them."};
    Input<Labels> bins{this, "bins", "The named bins."};
    Param<bool> write{this, "write", "Whether to write anything.", {.value = true}};
    Param<bool> gzip{this, "gzip", "Compress the bins' sequence files.", {.value = false}};
    ResultFile bin_files{this, "bins/*", "The sequences of each bin, as FASTA or FASTQ."};
    ResultFile unbinned{this, "unbinned.*", "All other sequences."};
    ResultFile batch{this, "gtdbtk_batch.tsv", "The files of contig bins, for GTDB-Tk's --batchfile."};

    void run(Context& context) override {
        if (!*write) return;
        require_named(items->size(), *bins);
        BinFiles outputs{{}, needs_fastq(context), *gzip};
        const std::string extension = fmt::format("{}{}", outputs.fastq ? "fastq" : "fa", *gzip ? ".gz" : "");
        std::string batch_lines;
        for (const std::string& stem : file_stems(bins->names)) {
            outputs.paths.push_back(bin_files.path(fmt::format("{}.{}", stem, extension)));
            batch_lines += fmt::format("bins/{0}.{1}\t{0}\n", stem, extension);
        }
        outputs.paths.push_back(unbinned.path(extension));
        write_bin_files(*files, *items, *bins, outputs, context);
        if (items->assembled && !outputs.fastq) write_file(batch.path(), batch_lines);
    }

    bool needs_fastq(Context& context) const {
        std::size_t with = 0;
        std::size_t without = 0;
        for (std::size_t item = 0; item < items->error_rates.size(); ++item) {
            if (items->lengths[item] > 0) ++(std::isnan(items->error_rates[item]) ? without : with);
        }
        if (with > 0 && without > 0)
            context.warn("{} sequences have no qualities, and get '!' for them in the bins", without);
        return with > 0;
    }
};

}  // namespace
}  // namespace magloom::results

MAGLOOM_PLUGIN("results", MAGLOOM_VERSION, plugin) {
    using namespace magloom::results;
    plugin.stage<Name>("name", "Sorts bins by size, and names the new ones.");
    plugin.stage<Tables>("tables", "Writes the tables of a binning.");
    plugin.stage<Bandage>("bandage", "Writes a table that colours the assembly graph by bin.");
    plugin.stage<Sequences>("sequences", "Writes a sequence file for each bin.");
}
