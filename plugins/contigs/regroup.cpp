#include "regroup.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "gap.hpp"
#include "magloom/agglomerate.hpp"
#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

/// Groups closer than this are one genome, whatever else is known of them.
constexpr float kSureGap = 6;
/// Groups further apart than this are two genomes, unless other evidence says that they are one.
constexpr float kGap = 14;
/// Few genomes are smaller.
constexpr float kGenomeBases = 1e6F;
constexpr std::size_t kNeighbours = 6;

struct Group {
    Members anchors;
    Outline outline;
    std::vector<std::int32_t> start_bins;  ///< For each binning, the bin that holds most of the group, or kNone.
    float links = 0;                       ///< Expected number of real links to any group, itself included.
};

std::int32_t majority_bin(const Features& features, const Members& members, const Grouping& start) {
    std::map<std::int32_t, std::uint64_t> bases;
    for (const auto contig : members) bases[start[contig]] += features.lengths[contig];
    const std::uint64_t half = features.bases(members) / 2;
    const auto found = std::ranges::find_if(bases, [&](const auto& entry) { return entry.second > half; });
    return found == bases.end() ? kNone : found->first;
}

void describe(const Features& features, std::span<const Grouping> starts, Group& group) {
    group.outline = outline(features, group.anchors);
    group.start_bins.clear();
    for (const Grouping& start : starts) group.start_bins.push_back(majority_bin(features, group.anchors, start));
}

/// The shares of the binnings that put two groups in one bin, and in two bins.
struct StartVotes {
    float together = 0;
    float apart = 0;
};

StartVotes start_votes(const Group& first, const Group& second) {
    StartVotes votes;
    for (std::size_t i = 0; i < first.start_bins.size(); ++i) {
        if (first.start_bins[i] == kNone || second.start_bins[i] == kNone) continue;
        (first.start_bins[i] == second.start_bins[i] ? votes.together : votes.apart) +=
            1 / static_cast<float>(first.start_bins.size());
    }
    return votes;
}

/// 0 at `low` and 1 at `high`, either of which may be the larger.
float ramp(float value, float low, float high) { return std::clamp((value - low) / (high - low), 0.0F, 1.0F); }

/// The gap as it counts once sizes, links and starting bins are taken into account.
float weighed_gap(const Features& features, Gap gap, const Group& small, const Group& large, float links_between) {
    const float share = small.outline.bases / (small.outline.bases + large.outline.bases);
    // Relatives are about equally large, whereas the odd part of one genome is a minority, or too small to be one.
    const float peer = ramp(share, 0.28F, 0.38F) * ramp(small.outline.bases, 0.7F * kGenomeBases, kGenomeBases);
    const float satellite =
        std::max(ramp(small.outline.bases, 0.55F * kGenomeBases, 0.35F * kGenomeBases),
                 ramp(share, 0.35F, 0.25F) * ramp(small.outline.bases, 1.5F * kGenomeBases, 0.7F * kGenomeBases));
    // A second genome as deep as a well assembled one would not be so incomplete.
    const float assembled = ramp(large.outline.n50, 3000, 8000);
    constexpr float kPseudoLinks = 5;
    const float link_share = links_between / (small.links + kPseudoLinks);
    const float linked = satellite * ramp(link_share, 0.05F, 0.2F);
    // Relatives are linked through what they share, but less than two halves of a genome are.
    const float interwoven = ramp(link_share, 0.2F, 0.4F);
    // Two genomes seldom rise and fall together in many samples.
    const float coincident = ramp(depth_coincidence(features, small.outline, large.outline), 2, 8);

    const StartVotes votes = start_votes(small, large);
    // Binners often cut a genome by depth, but two large bins that differ in composition are seldom one genome.
    const float parted =
        votes.apart * ramp(small.outline.bases, 0.5F * kGenomeBases, kGenomeBases) * ramp(gap.composition, 5, 9);

    float composition = gap.composition * (1 + 0.5F * peer + parted) / (1 + 1.5F * coincident);
    composition /= 1 + 1.5F * satellite * assembled + std::max(linked, interwoven);
    // A strain's own genes, and repeats, lie at another depth than the genome that they are linked into.
    float depth = gap.depth / (1 + 15 * linked);
    // Long contigs of the very same composition are one species, whose depth falls from origin to terminus.
    depth /= 1 + 2 * ramp(gap.composition, 4, 2) * ramp(small.outline.n50, 3000, 8000);
    return (composition + depth) / (1 + votes.together * (0.3F + satellite));
}

/// Each group's nearest groups at weight 0, and the links between groups. Also totals each group's links.
Graph candidate_pairs(const Features& features, const Links& links, const Grouping& grouping,
                      std::vector<Group>& groups) {
    std::vector<Centre> centres;
    centres.reserve(groups.size());
    for (const Group& group : groups) centres.push_back(group.outline.centre);
    const CentreIndex index(features, centres);
    std::vector<std::vector<std::int32_t>> nearest(groups.size());
    parallel_for(groups.size(), [&](std::size_t i) {
        if (groups[i].anchors.empty()) return;
        nearest[i] = index.nearest(kNeighbours + 1,
                                   [&](std::uint32_t other) { return affinity(features, centres[i], centres[other]); });
    });

    std::vector<Edge> edges;
    for (std::uint32_t contig = 0; contig < features.size(); ++contig) {
        if (grouping[contig] == kNone) continue;
        for (auto entry = links.graph.offsets[contig]; entry < links.graph.offsets[contig + 1]; ++entry) {
            const auto other = grouping[links.graph.targets[entry]];
            if (other == kNone) continue;
            groups[grouping[contig]].links += links.reliability_of(entry);
            if (other > grouping[contig]) {
                edges.push_back({static_cast<std::uint32_t>(grouping[contig]), static_cast<std::uint32_t>(other),
                                 links.reliability_of(entry)});
            }
        }
    }
    const Graph linked = Graph::from_edges(groups.size(), edges);
    edges.clear();
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        for (const auto other : nearest[group]) edges.push_back({group, static_cast<std::uint32_t>(other), 0});
        for (auto entry = linked.offsets[group]; entry < linked.offsets[group + 1]; ++entry) {
            // A lone link is mostly chance, and there are too many of them to follow up.
            if (group < linked.targets[entry] && linked.weights[entry] > 1)
                edges.push_back({group, linked.targets[entry], linked.weights[entry]});
        }
    }
    return Graph::from_edges(groups.size(), edges);
}

/// Evidence about sizes means little until the sure merges have been made.
enum class Pass { sure, weighed, linked };

void merge_pass(const Features& features, const Links& links, std::span<const Grouping> starts, Pass pass,
                Grouping& grouping) {
    auto anchors = features.anchors(grouping);
    std::vector<Group> groups(anchors.size());
    parallel_for(groups.size(), [&](std::size_t i) {
        groups[i].anchors = std::move(anchors[i]);
        describe(features, starts, groups[i]);
    });
    const auto gain = [&](std::uint32_t first, std::uint32_t second, float links_between) -> double {
        if (groups[first].outline.bases > groups[second].outline.bases) std::swap(first, second);
        if (groups[first].anchors.empty()) return 0;
        const Gap gap = gap_between(features, groups[first].outline, groups[second].outline);
        if (pass == Pass::sure) {
            return kSureGap - gap.composition * (1 + 2 * start_votes(groups[first], groups[second]).apart) - gap.depth;
        }
        return kGap -
               weighed_gap(features, gap, groups[first], groups[second], pass == Pass::linked ? links_between : 0);
    };
    const auto merge = [&](std::uint32_t kept, std::uint32_t absorbed) {
        const Group other = std::exchange(groups[absorbed], {});
        groups[kept].anchors.insert(groups[kept].anchors.end(), other.anchors.begin(), other.anchors.end());
        groups[kept].links += other.links;
        describe(features, starts, groups[kept]);
    };
    const auto owners = agglomerate(candidate_pairs(features, links, grouping, groups), gain, merge);
    for (auto& group : grouping) {
        if (group != kNone) group = static_cast<std::int32_t>(owners[group]);
    }
}

}  // namespace

Grouping regroup(const Features& features, const Links& links, std::span<const Grouping> starts, Grouping grouping) {
    for (const Pass pass : {Pass::sure, Pass::weighed}) merge_pass(features, links, starts, pass, grouping);
    return grouping;
}

Grouping adopt_linked(const Features& features, const Links& links, std::span<const Grouping> starts,
                      Grouping grouping) {
    merge_pass(features, links, starts, Pass::linked, grouping);
    return grouping;
}

}  // namespace magloom::contigs
