#include "cut.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

#include "magloom/artifacts/labels.hpp"
#include "magloom/parallel.hpp"
#include "tally.hpp"

namespace magloom::groups {
namespace {

constexpr int kGrowthRounds = 4;
/// A group follows a neighbour only along edges that weigh this much of what holds a typical member in place.
constexpr float kLeastRelativeWeight = 0.5F;
/// A group below this share of the target size is a few reads of a deep pile, and follows any edge.
constexpr float kSliverShare = 0.1F;

/// The neighbour to which the group has most weight, or the group itself if that is too little.
std::int32_t choose_neighbour(const Graph& graph, std::span<const std::int32_t> groups, Rows members,
                              float least_relative_weight, Tally& tally) {
    const std::int32_t group = groups[members.front()];
    float best_edges = 0;
    for (const std::uint32_t vertex : members) {
        float best_edge = 0;
        for (auto edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge) {
            best_edge = std::max(best_edge, graph.weights[edge]);
            if (groups[graph.targets[edge]] != group) tally.add(groups[graph.targets[edge]], graph.weights[edge]);
        }
        best_edges += best_edge;
    }
    const auto [neighbour, weight] = tally.take_heaviest(group);
    return weight >= least_relative_weight * best_edges / static_cast<float>(members.size()) ? neighbour : group;
}

/// Each small group joins the neighbour of its choice.
void grow(const Graph& graph, std::span<const float> sizes, float target_size, Labels& labels) {
    const auto members = labels.members();
    std::vector<std::int32_t> choices(members.size());
    PerWorker<Tally> tallies;
    parallel_chunks(members.size(), 256, [&](std::size_t begin, std::size_t end) {
        Tally& tally = tallies.local();
        for (std::size_t group = begin; group < end; ++group) {
            float size = 0;
            for (const std::uint32_t vertex : members[group]) size += sizes[vertex];
            const float least = size < kSliverShare * target_size ? 0 : kLeastRelativeWeight;
            choices[group] = size < target_size ? choose_neighbour(graph, labels.groups, members[group], least, tally)
                                                : static_cast<std::int32_t>(group);
        }
    });
    boost::disjoint_sets_with_storage<> sets(members.size());
    for (std::int32_t group = 0; group < std::ssize(members); ++group) sets.union_set(group, choices[group]);
    for (std::int32_t& group : labels.groups) group = sets.find_set(group);
    labels.drop_empty_groups();
}

/// Each vertex moves to the group to which it has most weight, which undoes the odd wrong step of growth.
void settle(const Graph& graph, Labels& labels) {
    // One vertex after another: neighbours that moved at once would swap groups.
    Tally tally;
    for (std::size_t vertex = 0; vertex < graph.size(); ++vertex) {
        for (auto edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge) {
            tally.add(labels.groups[graph.targets[edge]], graph.weights[edge]);
        }
        labels.groups[vertex] = tally.take_heaviest(labels.groups[vertex]).label;
    }
    labels.drop_empty_groups();
}

}  // namespace

std::uint32_t least_lone_length(const Items& reads, const Graph& overlaps) {
    constexpr std::uint32_t kShortest = 1000;
    const std::size_t most = 40'000 + reads.total_length() / 20'000;
    std::vector<std::uint32_t> lengths;
    for (std::size_t read = 0; read < reads.size(); ++read) {
        if (overlaps.degree(read) == 0 && reads.lengths[read] >= kShortest) lengths.push_back(reads.lengths[read]);
    }
    if (lengths.size() <= most) return kShortest;
    std::ranges::nth_element(lengths, lengths.begin() + static_cast<std::ptrdiff_t>(most), std::greater());
    return lengths[most];
}

std::vector<std::int32_t> cut_graph(const Graph& graph, std::span<const float> sizes, float target_size) {
    Labels labels(graph.size());
    std::iota(labels.groups.begin(), labels.groups.end(), 0);
    for (int round = 0; round < kGrowthRounds; ++round) {
        grow(graph, sizes, target_size, labels);
        settle(graph, labels);
    }
    return std::move(labels.groups);
}

}  // namespace magloom::groups
