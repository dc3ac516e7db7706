#include "verdicts.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace magloom::contigs {
namespace {

/// A shorter circle is more likely a plasmid or a virus than a chromosome.
constexpr std::uint32_t kMinChromosome = 500'000;
/// A genome's second chromosome is shorter than this share of its first. Circles more alike in length are two strains.
constexpr double kSecondChromosome = 0.9;

std::vector<std::uint64_t> group_bases(const Items& contigs, const Labels& labels, std::uint32_t min_length = 0) {
    std::vector<std::uint64_t> bases(labels.group_count());
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        if (labels.groups[contig] == kNone || contigs.lengths[contig] < min_length) continue;
        bases[labels.groups[contig]] += contigs.lengths[contig];
    }
    return bases;
}

void place(Labels& bins, std::size_t contig, std::int32_t group, std::string_view reason) {
    const auto code = bins.reason_code(reason);
    bins.groups[contig] = group;
    bins.reasons[contig] = code;
}

/// Gives each circular chromosome a bin of its own, shared only with contigs that the user had already put beside it.
void isolate_chromosomes(const Items& contigs, const VerdictRules& rules, Labels& bins) {
    auto next = static_cast<std::int32_t>(bins.group_count());
    std::map<std::pair<std::int32_t, std::int32_t>, std::int32_t> followers;
    std::vector<bool> had_chromosome(bins.group_count());
    const auto origin = [&](std::size_t contig) {
        return std::pair(bins.groups[contig], rules.start != nullptr ? rules.start->groups[contig] : kNone);
    };
    Members chromosomes;
    for (std::uint32_t contig = 0; contig < rules.circular.size(); ++contig) {
        if (is_chromosome(contigs, rules.circular, contig)) chromosomes.push_back(contig);
    }
    std::ranges::stable_sort(chromosomes, std::greater<>(), [&](auto contig) { return contigs.lengths[contig]; });
    std::map<std::pair<std::int32_t, std::int32_t>, std::uint32_t> last_lengths;
    for (const auto contig : chromosomes) {
        const auto [group, start_bin] = origin(contig);
        if (group != kNone) had_chromosome[group] = true;
        const auto last_length = std::exchange(last_lengths[origin(contig)], contigs.lengths[contig]);
        const bool is_twin = last_length > 0 && contigs.lengths[contig] > kSecondChromosome * last_length;
        const bool may_share = group != kNone && start_bin != kNone && !is_twin;
        const auto bin = may_share ? followers.try_emplace(origin(contig), next).first->second : next;
        if (bin == next) ++next;
        place(bins, contig, bin, "complete circular genome");
        bins.confidence[contig] = 1;
    }
    std::vector<std::uint64_t> leftovers(had_chromosome.size());
    std::vector<std::size_t> left_behind;
    for (std::size_t contig = 0; contig < rules.circular.size(); ++contig) {
        const auto group = bins.groups[contig];
        if (is_chromosome(contigs, rules.circular, contig) || group == kNone || !had_chromosome[group]) continue;
        if (const auto found = followers.find(origin(contig)); found != followers.end()) {
            bins.groups[contig] = found->second;
        } else {
            leftovers[group] += contigs.lengths[contig];
            left_behind.push_back(contig);
        }
    }
    for (const auto contig : left_behind) {
        if (leftovers[bins.groups[contig]] < kMinChromosome)
            place(bins, contig, kNone, "its genome is complete without it");
    }
}

/// How the bins descend from the starting bins.
struct Descent {
    std::vector<std::int32_t> heirs;    ///< For each starting bin, the bin that keeps its name, or kNone.
    std::vector<std::int32_t> parents;  ///< For each bin, the starting bin that makes up most of it, or kNone.
    std::vector<std::int32_t> homes;    ///< For each starting bin, the bin that took most of it, or kNone.
    std::vector<bool> named;            ///< For each bin.
    std::vector<bool> unplaced;         ///< For each starting bin, whether most of it is in no bin.
};

Descent trace_descent(const Items& contigs, const Labels& start, const Labels& bins) {
    const auto start_bases = group_bases(contigs, start);
    const auto bin_bases = group_bases(contigs, bins);
    std::map<std::pair<std::int32_t, std::int32_t>, std::uint64_t> common;
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        if (start.groups[contig] != kNone)
            common[{start.groups[contig], bins.groups[contig]}] += contigs.lengths[contig];
    }
    std::vector<std::pair<std::pair<std::int32_t, std::int32_t>, std::uint64_t>> overlaps(common.begin(), common.end());
    std::ranges::stable_sort(overlaps, std::greater<>(), [](const auto& entry) { return entry.second; });

    Descent descent{Grouping(start_bases.size(), kNone), Grouping(bin_bases.size(), kNone),
                    Grouping(start_bases.size(), kNone), std::vector<bool>(bin_bases.size()),
                    std::vector<bool>(start_bases.size())};
    for (const auto& [pair, bases] : overlaps) {
        const auto [old_bin, bin] = pair;
        const bool most_of_old = 2 * bases > start_bases[old_bin];
        if (bin == kNone) {
            descent.unplaced[old_bin] = most_of_old;
            continue;
        }
        const bool most_of_new = 2 * bases > bin_bases[bin];
        if (most_of_old) descent.homes[old_bin] = bin;
        if (most_of_new) descent.parents[bin] = old_bin;
        if ((most_of_old || most_of_new) && descent.heirs[old_bin] == kNone && !descent.named[bin]) {
            descent.heirs[old_bin] = bin;
            descent.named[bin] = true;
        }
    }
    return descent;
}

std::string_view change_reason(const Descent& descent, std::int32_t old_bin, std::int32_t bin, bool by_links) {
    if (old_bin == kNone) {
        if (!descent.named[bin]) return "new bin";
        return by_links ? "added by links" : "added by composition and depth";
    }
    if (descent.heirs[old_bin] == bin) return "kept";
    if (descent.homes[old_bin] == bin) return "bins merged";
    if (descent.parents[bin] == old_bin) return "bin split";
    return by_links ? "moved by links" : "moved by composition and depth";
}

void compare_with_start(const Items& contigs, const std::vector<Belief>& beliefs, const Labels& start, Labels& bins) {
    Descent descent = trace_descent(contigs, start, bins);
    auto next = static_cast<std::int32_t>(bins.group_count());
    for (std::size_t old_bin = 0; old_bin < descent.heirs.size(); ++old_bin) {
        // A starting bin of which nothing could be made, such as a plasmid, stays as the user had it.
        descent.unplaced[old_bin] = descent.unplaced[old_bin] && descent.heirs[old_bin] == kNone;
        if (descent.unplaced[old_bin]) descent.heirs[old_bin] = next++;
    }
    bins.names.resize(next);
    for (std::size_t old_bin = 0; old_bin < std::min(descent.heirs.size(), start.names.size()); ++old_bin) {
        if (descent.heirs[old_bin] != kNone) bins.names[descent.heirs[old_bin]] = start.names[old_bin];
    }
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        const auto old_bin = start.groups[contig];
        const auto bin = bins.groups[contig];
        if (bin != kNone) {
            place(bins, contig, bin, change_reason(descent, old_bin, bin, beliefs[contig].by_links));
        } else if (old_bin != kNone && descent.unplaced[old_bin]) {
            place(bins, contig, descent.heirs[old_bin], kKeptUnchecked);
            bins.confidence[contig] = Matrix::kMissing;
        }
    }
}

}  // namespace

bool is_chromosome(const Items& contigs, std::span<const std::uint8_t> circular, std::size_t contig) {
    return !circular.empty() && circular[contig] != 0 && contigs.lengths[contig] >= kMinChromosome;
}

double unchecked_share(const Items& contigs, const Labels& bins) {
    double binned = 0;
    double unchecked = 0;
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        if (bins.groups[contig] != kNone) binned += contigs.lengths[contig];
        if (bins.reason(contig) == kKeptUnchecked) unchecked += contigs.lengths[contig];
    }
    return unchecked / std::max(binned, 1.0);
}

Labels pass_verdicts(const Items& contigs, const std::vector<Belief>& beliefs, const VerdictRules& rules) {
    Labels bins(contigs.size());
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        const Belief& belief = beliefs[contig];
        bins.confidence.push_back(belief.group == kNone ? Matrix::kMissing : belief.probability);
        if (belief.group == kNone) {
            place(bins, contig, kNone, kFitsNoBin);
        } else if (belief.probability < rules.min_probability) {
            place(bins, contig, kNone, "unsure");
        } else {
            place(bins, contig, belief.group, belief.by_links ? "links" : "composition and depth");
        }
    }
    const auto bases = group_bases(contigs, bins, kAnchorLength);
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        const auto bin = bins.groups[contig];
        if (bin != kNone && bases[bin] < rules.min_bin_bases) place(bins, contig, kNone, "bin too small");
    }
    isolate_chromosomes(contigs, rules, bins);
    if (rules.start != nullptr) compare_with_start(contigs, beliefs, *rules.start, bins);
    bins.drop_empty_groups();
    return bins;
}

}  // namespace magloom::contigs
