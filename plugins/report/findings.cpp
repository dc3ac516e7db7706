#include "findings.hpp"

#include <algorithm>

#include "magloom/io/line_reader.hpp"

namespace magloom::report {
namespace {

constexpr double kLeastBinnedShare = 0.7;
constexpr double kMostUnsureShare = 0.2;
constexpr double kMostRemovedShare = 0.1;
constexpr float kSure = 0.7F;
/// Hardly any bacterium or archaeon lies outside these sizes.
constexpr double kLargestGenome = 15e6;
constexpr double kSmallestGenome = 2e5;
constexpr double kLeastDepthToAssemble = 5;

/// Such as "3 bins (a, b, c)", or empty when no bin passes the test.
template <class Test>
std::string bins_where(const Run& run, Test test) {
    constexpr std::size_t kMostNamed = 4;
    std::string names;
    std::size_t count = 0;
    for (std::size_t bin = 0; bin < run.summaries.size(); ++bin) {
        if (!test(run.summaries[bin])) continue;
        if (++count <= kMostNamed) names += (count > 1 ? ", " : "") + excerpt(run.bins.names[bin]);
    }
    if (count == 0) return {};
    return fmt::format("{} bin{} ({}{})", count, count == 1 ? "" : "s", names, count > kMostNamed ? ", ..." : "");
}

void check_shares(const Run& run, std::vector<Finding>& found) {
    double binned = 0, unsure = 0;
    for (const BinSummary& bin : run.summaries) binned += static_cast<double>(bin.bases);
    for (std::size_t item = 0; item < run.bins.confidence.size(); ++item) {
        if (run.bins.groups[item] != Labels::kNone && run.bins.confidence[item] < kSure)
            unsure += run.items.lengths[item];
    }
    const double share = binned / static_cast<double>(run.items.total_length());
    if (share < kLeastBinnedShare) {
        found.push_back(
            {fmt::format("Only {:.0f}% of the bases are in a bin.", 100 * share),
             run.items.assembled
                 ? "The table below gives the reasons. The assembly graph and reads from more samples help most."
                 : "The table below gives the reasons. Rare genomes need deeper sequencing."});
    }
    const double removed = run.changes ? static_cast<double>(run.changes->removed.bases) : 0;
    if (removed > kMostRemovedShare * binned) {
        found.push_back({fmt::format("Refinement took {:.1f} Mb out of their bins.", removed / 1e6),
                         "Compare the starting bins with these, in CheckM2 for example, before you discard them."});
    }
    if (unsure > kMostUnsureShare * binned) {
        found.push_back(
            {fmt::format("{:.0f}% of the binned bases have a confidence below {}.", 100 * unsure / binned, kSure),
             "Some bins are probably close relatives or halves of one genome. Look for overlapping bins in "
             "the plots, and filter assignments.tsv by confidence."});
    }
}

void check_bins(const Run& run, std::vector<Finding>& found) {
    const auto check = [&](auto test, std::string_view observation, std::string advice) {
        const std::string which = bins_where(run, test);
        if (!which.empty()) found.push_back({fmt::format("{}: {}.", observation, which), std::move(advice)});
    };
    check([](const BinSummary& bin) { return bin.genome_size > kLargestGenome; }, "Larger than a bacterial genome",
          run.items.assembled ? "Each is a eukaryote or a mixture. Depth from more samples tells genomes apart."
                              : "Each is a eukaryote or a mixture. Assemble it as a metagenome, then bin the contigs.");
    check([](const BinSummary& bin) { return bin.genome_size < kSmallestGenome; }, "Smaller than a bacterial genome",
          "Each is a plasmid, a phage or a piece of a genome.");
    if (!run.items.assembled) {
        check([](const BinSummary& bin) { return bin.depth < kLeastDepthToAssemble; }, "Too shallow to assemble well",
              "These genomes need deeper sequencing.");
    } else if (!run.depth) {
        found.push_back({"The contigs' depth was not measured.",
                         "Depth separates relatives that composition cannot: give the reads or their alignments."});
    }
}

}  // namespace

std::vector<Finding> findings(const Run& run) {
    constexpr std::size_t kMostWarningsOfAStep = 10;
    std::vector<Finding> found;
    for (const StepRecord& step : run.history) {
        for (std::size_t i = 0; i < std::min(step.warnings.size(), kMostWarningsOfAStep); ++i) {
            found.push_back({fmt::format("Step {} warns:", step.id), step.warnings[i]});
        }
        if (step.warnings.size() > kMostWarningsOfAStep) found.push_back({"run.json lists more of its warnings.", ""});
    }
    if (run.summaries.empty()) {
        found.push_back({"No bin was found.",
                         "The table below gives the reasons. Check that the input is the whole data set, and that this "
                         "pipeline is meant for its kind of sequence (magloom list)."});
        return found;
    }
    check_shares(run, found);
    check_bins(run, found);
    return found;
}

std::map<std::string, Amount> unbinned_by_reason(const Run& run) {
    const Labels& bins = run.bins;
    std::vector<Amount> by_code(std::max<std::size_t>(1, bins.reason_texts.size()));
    for (std::size_t item = 0; item < bins.size(); ++item) {
        if (bins.groups[item] != Labels::kNone) continue;
        by_code[bins.reasons.empty() ? 0 : bins.reasons[item]].add(run.items.lengths[item]);
    }
    std::map<std::string, Amount> amounts;
    for (std::size_t code = 0; code < by_code.size(); ++code) {
        if (by_code[code].sequences == 0) continue;
        Amount& amount = amounts[code == 0 ? "fits no bin" : bins.reason_texts[code]];
        amount = {amount.sequences + by_code[code].sequences, amount.bases + by_code[code].bases};
    }
    return amounts;
}

Changes changes(const Items& items, const Labels& previous, const Labels& bins) {
    std::vector<std::int32_t> heirs;
    for (const auto& members : previous.members()) {
        std::map<std::int32_t, std::uint64_t> bases;
        for (const std::uint32_t item : members) {
            if (bins.groups[item] != Labels::kNone) bases[bins.groups[item]] += items.lengths[item];
        }
        const auto most = std::ranges::max_element(bases, {}, [](const auto& entry) { return entry.second; });
        heirs.push_back(bases.empty() ? Labels::kNone : most->first);
    }
    Changes result;
    result.gained.resize(bins.group_count());
    for (std::size_t item = 0; item < items.size(); ++item) {
        const std::int32_t before = previous.groups[item], after = bins.groups[item];
        const std::uint32_t length = items.lengths[item];
        if (after == Labels::kNone) {
            if (before != Labels::kNone) result.removed.add(length);
        } else if (before != Labels::kNone && heirs[before] == after) {
            result.kept.add(length);
        } else {
            (before == Labels::kNone ? result.added : result.moved).add(length);
            result.gained[after] += length;
        }
    }
    return result;
}

}  // namespace magloom::report
