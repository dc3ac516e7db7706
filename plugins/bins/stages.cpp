#include <algorithm>

#include "assign.hpp"
#include "magloom/artifacts/binnings.hpp"
#include "magloom/artifacts/paths.hpp"
#include "magloom/name_joiner.hpp"
#include "magloom/plugin.hpp"

namespace magloom::bins {
namespace {

void warn_of(const std::vector<std::string>& notes, Context& context) {
    for (const std::string& note : notes) context.warn("{}", note);
}

void require_one(const std::vector<Listing>& listings) {
    if (listings.size() == 1) return;
    throw UsageError("one table or folder is needed, but {} and {} are two", listings[0].source, listings[1].source);
}

void require_about(const Listing& truth, const Items& sequences) {
    NameJoiner joiner(truth.rows, "the sequences", truth.source);
    const auto found = joiner.find_all(sequences.names);
    for (std::size_t item = 0; item < sequences.size(); ++item) {
        const std::uint32_t length = sequences.lengths[item];
        joiner.join_found(sequences.names[item], found[item], length > 0 ? std::optional(length) : std::nullopt);
    }
    joiner.require_most();
}

/// A stage of its own, because the host guards and watches only those files that it sees as Paths.
struct Locate final : Stage {
    Input<Paths> given{this, "files", "Tables, FASTA files, folders of them, or a binner's output folders."};
    Output<Paths> found{this, "files", "The same, with each output folder replaced by its folder of bins."};

    void run(Context& /*context*/) override {
        Paths paths = *given;
        std::ranges::transform(paths.files, paths.files.begin(), locate_bins);
        found.set(std::move(paths));
    }
};

struct BinReader : Stage {
    Input<Paths> files{this, "files", "Tables, folders of FASTA files, or FASTA files."};
    Param<std::string> label_zero{this,
                                  "label_zero",
                                  "What the label 0 in a table of bins means.",
                                  {.value = "guess", .choices = {"guess", "bin", "unbinned"}}};
    Param<std::string> conflicts{this,
                                 "conflicts",
                                 "What to do with a sequence that is in two bins.",
                                 {.value = "refuse", .choices = {"refuse", "unbin"}}};

    TableOptions table_options() const {
        return {.zero = *label_zero == "guess" ? Zero::guess : *label_zero == "bin" ? Zero::bin : Zero::unbinned};
    }
    Conflicts on_conflict() const { return *conflicts == "unbin" ? Conflicts::unbin : Conflicts::refuse; }
};

struct Load final : BinReader {
    Input<Items> items{this, "items", "The contigs, which must include all that are binned."};
    OptionalInput<Assembly> assembly{this, "assembly",
                                     "Lets bins name the graph's nodes, where those are the contigs."};
    Output<Binnings> binnings{this, "binnings", "A binning for each table or folder."};
    Output<Labels> first{this, "bins", "The first of them."};
    Param<bool> several{this, "several", "Whether more than one binning may be given.", {.value = true}};

    void run(Context& context) override {
        if (assembly) require_rows("assembly", assembly->contig_count(), items->size());
        std::vector<std::string> notes;
        const std::vector<Listing> listings = read_listings(files->files, items.get(), table_options(), notes);
        if (!*several) require_one(listings);
        Binnings loaded;
        for (const Listing& listing : listings) {
            if (listing.rows.size() == 0) throw InputError("{}: lists no contigs", listing.source);
            Labels labels = label_contigs(listing, *items, assembly.get(), on_conflict(), notes);
            const auto binned = labels.size() - std::ranges::count(labels.groups, Labels::kNone);
            context.info("{}: {} of {} contigs in {} bins", listing.source, binned, labels.size(),
                         labels.group_count());
            if (binned == 0) notes.push_back(listing.source + " puts no contig into a bin");
            loaded.labels.push_back(std::move(labels));
            loaded.sources.push_back(listing.source);
        }
        warn_of(notes, context);
        first.set(loaded.labels.front());
        binnings.set(std::move(loaded));
    }
};

struct Read final : BinReader {
    OptionalInput<Items> known{this, "known", "Sequences that help to tell the table's layout, and give lengths."};
    Output<Items> items{this, "items", "The binned sequences, with length 0 where it is unknown."};
    Output<Labels> bins{this, "bins", "Their bins."};

    void run(Context& context) override {
        std::vector<std::string> notes;
        std::vector<Listing> listings = read_listings(files->files, known.get(), table_options(), notes);
        require_one(listings);
        Listing distinct = distinct_rows(std::move(listings[0]), known.get(), on_conflict(), notes);
        if (distinct.rows.size() == 0) notes.push_back(distinct.source + " puts no sequence into a bin");
        warn_of(notes, context);
        items.set(std::move(distinct.rows));
        bins.set(std::move(distinct.groups));
    }
};

struct ReadTruth final : Stage {
    Input<Paths> files{this, "files", "A table of name, genome and perhaps length, or a CAMI gold standard."};
    OptionalInput<Items> known{this, "known", "The sequences that it must be about. They give missing lengths."};
    Output<Items> items{this, "items", "The sequences of known origin, with length 0 where it is unknown."};
    Output<Labels> genomes{this, "genomes", "Their genomes."};

    void run(Context& context) override {
        std::vector<std::string> notes;
        std::vector<Listing> listings = read_listings(files->files, known.get(), {.is_truth = true}, notes);
        require_one(listings);
        Listing distinct = distinct_rows(std::move(listings[0]), known.get(), Conflicts::unbin, notes);
        if (distinct.rows.size() == 0) throw InputError("{}: gives no sequence a genome", distinct.source);
        if (known) require_about(distinct, *known);
        warn_of(notes, context);
        items.set(std::move(distinct.rows));
        genomes.set(std::move(distinct.groups));
    }
};

}  // namespace
}  // namespace magloom::bins

MAGLOOM_PLUGIN("bins", MAGLOOM_VERSION, plugin) {
    using namespace magloom::bins;
    plugin.stage<Locate>("locate", "Finds the folder of bins within a binner's output folder.");
    plugin.stage<Load>("load", "Reads other programs' bins of the contigs.");
    plugin.stage<Read>("read", "Reads a binning together with the names that it lists.");
    plugin.stage<ReadTruth>("read-truth", "Reads the true genome of each sequence.");
}
