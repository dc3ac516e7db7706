#include <algorithm>
#include <cmath>

#include "diagnose.hpp"
#include "duplicates.hpp"
#include "load.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/plugin.hpp"

namespace magloom::sequences {
namespace {

/// Graphs, alignments and bin tables refer to contigs by name, so a contig cannot be renamed as a read can.
[[noreturn]] void refuse_repeated_name(const Loaded& loaded, const NameIndex& index, const Paths& files) {
    const auto place = [&](std::size_t item) {
        const std::size_t file = std::ranges::upper_bound(loaded.first_items, item) - loaded.first_items.begin() - 1;
        return fmt::format("{}, record {}", files.files[file], item - loaded.first_items[file] + 1);
    };
    const std::size_t item = index.first_repeat().value();
    const std::string_view name = loaded.items.names[item];
    throw InputError("{}: the name '{}' is also that of {}", place(item), excerpt(name), place(*index.find(name)));
}

Labels find_usable(const Items& items, std::uint32_t min_length) {
    Labels usable(items.size());
    const auto too_short = usable.reason_code("too short");
    const auto no_bases = usable.reason_code("no known bases");
    for (std::size_t item = 0; item < items.size(); ++item) {
        if (items.lengths[item] < min_length) {
            usable.reasons[item] = too_short;
        } else if (std::isnan(items.gc[item])) {
            usable.reasons[item] = no_bases;
        } else {
            usable.groups[item] = 0;
        }
    }
    return usable;
}

struct Load final : Stage {
    Input<Paths> files{this, "files", "FASTA, FASTQ (plain, gzip or bgzip), BAM or CRAM files, or pipes."};
    Param<std::string> kind{this,
                            "kind",
                            "Reads of one name are renamed; contigs of one name are refused.",
                            {.value = "reads", .choices = {"reads", "contigs"}}};
    Param<std::uint32_t> min_length{this, "min_length", "Shorter sequences are left unbinned.", {.value = 0}};
    Param<bool> keep_pipes{this,
                           "keep_pipes",
                           "Keep a temporary copy of a pipe, and bookmarks of gzip, for writing the bins.",
                           {.value = true}};
    Output<Items> items{this, "items", "Every sequence's name, length, GC content and claimed error rate."};
    Output<Reads> reads{this, "reads", "The packed bases of the usable sequences."};
    Output<Paths> replayable{this, "files", "The files, in a form that can be read again."};
    Output<Labels> usable{this, "usable", "One group: the sequences that are long enough and not all N."};

    void run(Context& context) override {
        Loaded loaded = load_sequences(*files, {*min_length, *keep_pipes}, context);
        loaded.items.assembled = *kind == "contigs";
        const std::size_t count = loaded.items.size();
        context.info("{} {} of {:.1f} Mb in all", count, *kind, static_cast<double>(loaded.items.total_length()) / 1e6);

        if (const NameIndex index(loaded.items.names); index.distinct_count() < count) {
            if (loaded.items.assembled) refuse_repeated_name(loaded, index, *files);
            context.warn("{} reads repeat an earlier name, and get an ending such as '_2'",
                         count - index.distinct_count());
            loaded.items.names = make_distinct(loaded.items.names, index);
        }
        const std::string doubt = loaded.items.assembled ? "" : diagnose_long_reads(loaded.items, loaded.reads);
        if (!doubt.empty()) context.warn("{}", doubt);

        usable.set(find_usable(loaded.items, *min_length));
        items.set(std::move(loaded.items));
        reads.set(std::move(loaded.reads));
        replayable.set(std::move(loaded.replayable));
    }
};

}  // namespace
}  // namespace magloom::sequences

MAGLOOM_PLUGIN("sequences", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::sequences::Load>("load", "Reads long reads or contigs, and packs their bases.");
}
