#include "pool.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "magloom/parallel.hpp"

namespace magloom::groups {
namespace {

constexpr float kDelegateDepth = 5;

constexpr float kSolidLinkOdds = 8;
/// A link with this share of a group's outside overlaps gets half of those odds. A true neighbour has about 0.4.
constexpr float kHalfShare = 0.15F;
/// Added to a group's outside overlaps, so that a short one does not count as solid for being the only one.
constexpr float kUnseenOverlap = 500;
constexpr float kHomologBasesPerNat = 500;
constexpr float kMostHomologOdds = 4;
constexpr float kHomologDistrust = 3;

/// The mean over the group's bases, with reads in repeats capped.
double group_depth(const Items& reads, const Matrix& depth, Rows members, double bases) {
    if (bases == 0) return 0;
    std::vector<std::pair<float, double>> by_depth;
    for (const std::uint32_t read : members) by_depth.emplace_back(depth(read, 0), reads.lengths[read]);
    std::ranges::sort(by_depth);
    auto median = by_depth.begin();
    for (double below = median->second; below < bases / 2;) below += (++median)->second;
    double sum = 0;
    for (const auto& [value, length] : by_depth) sum += length * std::min(value, 1.5F * median->first + 2);
    return sum / bases;
}

}  // namespace

std::vector<float> genome_shares(const Items& reads, const Matrix& depth) {
    std::vector<float> shares(reads.size());
    for (std::size_t read = 0; read < reads.size(); ++read)
        shares[read] = static_cast<float>(reads.lengths[read]) / (1 + depth(read, 0));
    return shares;
}

Pooled pool_groups(const Items& reads, const Matrix& depth, const Labels& groups) {
    const std::vector<float> shares = genome_shares(reads, depth);
    const auto members = groups.members();
    Pooled pooled{
        {}, Matrix(members.size(), std::max<std::size_t>(reads.sample_names.size(), 1)), Labels(reads.size())};
    pooled.depth.column_names = reads.sample_names;
    pooled.items.assembled = true;
    pooled.items.lengths.resize(members.size());
    for (std::size_t group = 0; group < members.size(); ++group)
        pooled.items.names.push_back("group_" + std::to_string(group + 1));

    parallel_chunks(members.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t group = begin; group < end; ++group) {
            // In doubles: a spiked-in control or an amplicon is one group of millions of reads.
            double span = 0;
            for (const std::uint32_t read : members[group]) span += shares[read];
            pooled.items.lengths[group] = static_cast<std::uint32_t>(std::min(span, 4e9));

            std::vector<double> by_sample(pooled.depth.columns);
            double bases = 0;
            for (const std::uint32_t read : members[group]) {
                if (bases <= kDelegateDepth * span) pooled.delegates.groups[read] = static_cast<std::int32_t>(group);
                bases += reads.lengths[read];
                by_sample[reads.samples.empty() ? 0 : reads.samples[read]] += reads.lengths[read];
            }
            const double depth_per_base = group_depth(reads, depth, members[group], bases) / std::max(bases, 1.0);
            for (std::size_t sample = 0; sample < by_sample.size(); ++sample) {
                pooled.depth(group, sample) = static_cast<float>(by_sample[sample] * depth_per_base);
            }
        }
    });
    return pooled;
}

Graph link_groups(const Graph& overlaps, const Graph* homologs, const Labels& groups) {
    const Graph shared = overlaps.contract(groups.groups);
    std::vector<float> outside(shared.size());
    for (std::size_t group = 0; group < shared.size(); ++group) {
        outside[group] = std::accumulate(shared.neighbour_weights(group).begin(), shared.neighbour_weights(group).end(),
                                         kUnseenOverlap);
    }
    const Graph related = homologs ? homologs->contract(groups.groups) : Graph::from_edges(shared.size(), {});
    std::vector<Edge> links = shared.edges();
    for (Edge& link : links) {
        const float ratio = link.weight / std::max(outside[link.from], outside[link.to]) / kHalfShare;
        // Where some reads are homologs, those that seem identical are probably in a conserved gene.
        const float trust =
            link.weight / (link.weight + 1e-3F + kHomologDistrust * related.weight_between(link.from, link.to));
        link.weight = kSolidLinkOdds * trust * ratio * ratio / (1 + ratio * ratio);
    }
    for (const Edge& edge : related.edges()) {
        links.push_back({edge.from, edge.to, -std::min(edge.weight / kHomologBasesPerNat, kMostHomologOdds)});
    }
    Graph graph = Graph::from_edges(shared.size(), links);
    graph.name = "links";
    return graph;
}

}  // namespace magloom::groups
