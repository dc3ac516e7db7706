#include "genomes.hpp"

#include <algorithm>
#include <map>

#include "centres.hpp"
#include "composition_view.hpp"
#include "depth_views.hpp"
#include "magloom/random.hpp"
#include "regroup.hpp"
#include "shatter.hpp"

namespace magloom::contigs {
namespace {

/// Contigs stay together where all the binnings treat them alike.
Grouping intersect(std::span<const Grouping> starts, std::size_t contig_count) {
    Grouping common(contig_count, kNone);
    for (const Grouping& start : starts) {
        std::map<std::pair<std::int32_t, std::int32_t>, std::int32_t> numbers = {{{kNone, kNone}, kNone}};
        for (std::size_t contig = 0; contig < contig_count; ++contig) {
            const auto next = static_cast<std::int32_t>(numbers.size()) - 1;
            common[contig] = numbers.try_emplace({common[contig], start[contig]}, next).first->second;
        }
    }
    return common;
}

/// Dissolves the groups that are too small, and numbers the rest without gaps. Scraps of a shallow genome will never
/// make a bin, but they stay as a decoy that keeps its short contigs out of other bins.
Grouping without_small(const Features& features, Grouping grouping, std::uint32_t min_bases) {
    constexpr std::uint64_t kMinDecoyBases = 20'000;
    std::vector<std::int32_t> numbers;
    std::int32_t kept = 0;
    for (const Members& anchors : features.anchors(grouping)) {
        const auto bases = features.bases(anchors);
        const bool decoy = bases >= kMinDecoyBases && bases < anchors.size() * 2 * kAnchorLength;
        numbers.push_back(decoy || (bases >= min_bases && !anchors.empty()) ? kept++ : kNone);
    }
    for (auto& group : grouping) {
        if (group != kNone) group = numbers[group];
    }
    return grouping;
}

/// One round of cutting the groups apart, merging them again and reassigning the contigs.
struct Epoch {
    bool learns_composition;
    Grouping (*cut)(const Features&, const Grouping&, std::uint64_t);
};
constexpr std::array<Epoch, 4> kEpochs = {{{true, shatter}, {true, shatter}, {false, halve}, {true, halve}}};
constexpr int kRoundsInEpoch = 4;
constexpr int kLastRounds = 8;

Grouping groups_of(const std::vector<Belief>& beliefs) {
    Grouping grouping(beliefs.size());
    std::ranges::transform(beliefs, grouping.begin(), &Belief::group);
    return grouping;
}

}  // namespace

Genomes find_genomes(const Evidence& evidence, std::uint32_t min_bases, std::uint64_t seed) {
    Features features{evidence.contigs.lengths};
    Grouping grouping = intersect(evidence.starts, features.size());
    if (evidence.depth != nullptr) set_depth_views(features, *evidence.depth);
    Links links = combine_links(features, evidence.links);
    const auto reassign = [&](int rounds) {
        calibrate(features, grouping);
        return assign(features, links, evidence.starts, without_small(features, grouping, min_bases), rounds, seed);
    };

    for (const Epoch& epoch : kEpochs) {
        if (epoch.learns_composition) set_composition_view(features, evidence.sequences, grouping);
        if (features.views[kComposition].weights.empty())
            return {std::vector<Belief>(features.size()), std::move(links.graph)};
        if (!evidence.contigs.gc.empty()) remove_gc_bias(features, evidence.contigs.gc, grouping);
        calibrate(features, grouping);
        seed = mix64(seed + 1);
        grouping = regroup(features, links, evidence.starts, epoch.cut(features, grouping, seed));
        grouping = regroup(features, links, evidence.starts, groups_of(reassign(kRoundsInEpoch)));
    }
    auto beliefs = reassign(kLastRounds);
    grouping = adopt_linked(features, links, evidence.starts, groups_of(beliefs));
    for (std::size_t contig = 0; contig < beliefs.size(); ++contig) beliefs[contig].group = grouping[contig];
    return {std::move(beliefs), std::move(links.graph)};
}

}  // namespace magloom::contigs
