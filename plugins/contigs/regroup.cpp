#include "regroup.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "magloom/parallel.hpp"
#include "magloom/regrouping.hpp"
#include "outlines.hpp"

namespace magloom::contigs {
namespace {

/// Groups closer than this are one genome, whatever else is known of them.
constexpr float kSureGap = 6;
/// Groups further apart than this are two genomes, unless other evidence says that they are one.
constexpr float kGap = 14;
/// Few genomes are smaller.
constexpr float kGenomeBases = 1e6F;
constexpr std::size_t kNeighbours = 6;
/// A lone link is mostly chance, and there are too many of them to follow up.
constexpr float kLoneLink = 1;

struct Group {
    Members anchors;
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

void find_start_bins(const Features& features, std::span<const Grouping> starts, Group& group) {
    group.start_bins.clear();
    for (const Grouping& start : starts) group.start_bins.push_back(majority_bin(features, group.anchors, start));
}

void count_links(const Graph& links, const Grouping& grouping, std::vector<Group>& groups) {
    for (const Edge& link : links.edges()) {
        if (grouping[link.from] == kNone || grouping[link.to] == kNone) continue;
        for (const auto end : {link.from, link.to}) groups[grouping[end]].links += link.weight;
    }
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

/// What is known of two groups besides their outlines.
struct Ties {
    StartVotes votes;
    float link_share;         ///< Of the smaller group's links, the share that go to the larger.
    float depth_coincidence;  ///< Of the smaller with the larger.
};

/// The gap as it counts once sizes, links and starting bins are taken into account.
float weighed_gap(Gap gap, const Outline& small, const Outline& large, const Ties& ties) {
    const float share = small.bases / (small.bases + large.bases);
    // Relatives are about equally large, whereas the odd part of one genome is a minority, or too small to be one.
    const float peer = ramp(share, 0.28F, 0.38F) * ramp(small.bases, 0.7F * kGenomeBases, kGenomeBases);
    const float satellite =
        std::max(ramp(small.bases, 0.55F * kGenomeBases, 0.35F * kGenomeBases),
                 ramp(share, 0.35F, 0.25F) * ramp(small.bases, 1.5F * kGenomeBases, 0.7F * kGenomeBases));
    // A second genome as deep as a well assembled one would not be so incomplete.
    const float assembled = ramp(large.n50, 3000, 8000);
    const float linked = satellite * ramp(ties.link_share, 0.05F, 0.2F);
    // Relatives are linked through what they share, but less than two halves of a genome are.
    const float interwoven = ramp(ties.link_share, 0.2F, 0.4F);
    // Two genomes seldom rise and fall together in many samples.
    const float coincident = ramp(ties.depth_coincidence, 2, 8);

    // Binners often cut a genome by depth, but two large bins that differ in composition are seldom one genome.
    const float parted =
        ties.votes.apart * ramp(small.bases, 0.5F * kGenomeBases, kGenomeBases) * ramp(gap.composition, 5, 9);

    float composition = gap.composition * (1 + 0.5F * peer + parted) / (1 + 1.5F * coincident);
    composition /= 1 + 1.5F * satellite * assembled + std::max(linked, interwoven);
    // A strain's own genes, and repeats, lie at another depth than the genome that they are linked into.
    float depth = gap.depth / (1 + 15 * linked);
    // Long contigs of the very same composition are one species, whose depth falls from origin to terminus.
    depth /= 1 + 2 * ramp(gap.composition, 4, 2) * ramp(small.n50, 3000, 8000);
    return (composition + depth) / (1 + ties.votes.together * (0.3F + satellite));
}

/// Evidence about sizes means little until the sure merges have been made.
enum class Pass { sure, weighed, linked };

void merge_pass(const Features& features, const Links& links, std::span<const Grouping> starts, Pass pass,
                Grouping& grouping) {
    auto anchors = features.anchors(grouping);
    Outlines outlines(features, anchors);
    std::vector<Group> groups(anchors.size());
    parallel_for(groups.size(), [&](std::size_t i) {
        groups[i].anchors = std::move(anchors[i]);
        find_start_bins(features, starts, groups[i]);
    });
    if (pass == Pass::linked) count_links(links.graph, grouping, groups);
    const Members anchored = outlines.centres()[kComposition].known_rows();

    const auto gain = [&](std::uint32_t small, std::uint32_t large, float links_between) -> double {
        constexpr float kPseudoLinks = 5;
        if (outlines[small].bases > outlines[large].bases) std::swap(small, large);
        if (groups[small].anchors.empty()) return 0;
        const Gap gap = outlines.gap(small, large);
        const StartVotes votes = start_votes(groups[small], groups[large]);
        if (pass == Pass::sure) return kSureGap - gap.composition * (1 + 2 * votes.apart) - gap.depth;
        const float link_share = pass == Pass::linked ? links_between / (groups[small].links + kPseudoLinks) : 0;
        return kGap - weighed_gap(gap, outlines[small], outlines[large],
                                  {votes, link_share, outlines.depth_coincidence(small, large)});
    };
    const auto merge = [&](std::uint32_t kept, std::uint32_t absorbed) {
        const Group other = std::exchange(groups[absorbed], {});
        groups[kept].anchors.append_range(other.anchors);
        groups[kept].links += other.links;
        outlines.redraw(kept, groups[kept].anchors);
        find_start_bins(features, starts, groups[kept]);
    };
    merge_groups(grouping, {links.graph, kLoneLink, outlines.centres(), anchored, kNeighbours}, {gain, merge});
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
