#include "magloom/io/output_file.hpp"
#include "magloom/name_joiner.hpp"
#include "magloom/plugin.hpp"
#include "present.hpp"

namespace magloom::evaluate {
namespace {

struct Score final : Stage {
    Input<Items> items{this, "items", "The sequences that were binned."};
    Input<Labels> bins{this, "bins", "Their bins."};
    Input<Items> truth_items{this, "truth_items", "The sequences of known origin. They are joined to items by name."};
    Input<Labels> genomes{this, "genomes", "Their genomes."};
    Param<bool> print_bins{this, "print_bins", "Print a row for each bin as well.", {.value = false}};
    ResultFile file{this, "scores.json", "Precision, recall, F1 and ARI, and each bin's purity and completeness."};

    void run(Context& context) override {
        require_rows("bins", bins->size(), items->size());
        require_rows("genomes", genomes->size(), truth_items->size());
        const Scores scores = score(join_to_truth(context));
        if (!scores.by_base) {
            context.warn(
                "some lengths are unknown, so nothing is scored by base; give the truth a third column with "
                "the lengths, or give all its sequences as --contigs");
        }
        write_file(file.path(), as_json(scores, *bins, *genomes));
        const ReportSection overall = overall_section(scores);
        const ReportSection each_bin = bins_section(scores, *bins, *genomes);
        context.print((*print_bins ? as_text(each_bin) + "\n" : "") + as_text(overall));
        context.report(overall);
        context.report(each_bin);
    }

    std::vector<Placement> join_to_truth(Context& context) const {
        std::vector<Placement> placements;
        for (std::size_t row = 0; row < truth_items->size(); ++row) {
            placements.push_back({Labels::kNone, genomes->groups[row], truth_items->lengths[row]});
        }
        NameJoiner joiner(*truth_items, "the binned sequences", "the truth");
        const auto found = joiner.find_all(items->names);
        std::size_t ignored = 0;
        for (std::size_t item = 0; item < items->size(); ++item) {
            const std::uint32_t length = items->lengths[item];
            const auto row = found[item];
            joiner.join_found(items->names[item], row, length > 0 ? std::optional(length) : std::nullopt);
            const std::int32_t bin = bins->groups[item];
            if (!row) {
                ignored += bin != Labels::kNone ? 1 : 0;
                continue;
            }
            Placement& placement = placements[*row];
            if (placement.bin != Labels::kNone && placement.bin != bin) {
                throw InputError("'{}' of the truth is in two bins, under two names", truth_items->names[*row]);
            }
            placement.bin = bin;
            if (placement.length == 0) placement.length = length;
        }
        joiner.require_most();
        if (ignored > 0) context.info("{} binned sequences are not in the truth, and are ignored", ignored);
        std::erase_if(placements, [](const Placement& placement) { return placement.genome == Labels::kNone; });
        return placements;
    }
};

}  // namespace
}  // namespace magloom::evaluate

MAGLOOM_PLUGIN("evaluate", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::evaluate::Score>("score", "Scores a binning against the true genomes.");
}
