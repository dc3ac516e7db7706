#include "cut.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

#include "magloom/artifacts/labels.hpp"
#include "tally.hpp"

namespace magloom::groups {
namespace {

constexpr int kGrowthRounds = 4;
/// A group follows a neighbour only along edges that weigh this much of what holds a typical member in place.
constexpr float kLeastRelativeWeight = 0.5F;

void renumber(std::vector<std::int32_t>& groups) {
    std::vector<std::int32_t> numbers(groups.size(), Labels::kNone);
    std::int32_t count = 0;
    for (std::int32_t& group : groups) {
        if (numbers[group] == Labels::kNone) numbers[group] = count++;
        group = numbers[group];
    }
}

/// Each small group joins the neighbour to which it has most weight.
void grow(const Graph& graph, std::span<const float> sizes, float target_size, Labels& labels) {
    auto& groups = labels.groups;
    const auto members = labels.members();
    boost::disjoint_sets_with_storage<> sets(members.size());
    Tally tally;
    for (std::int32_t group = 0; group < std::ssize(members); ++group) {
        float size = 0;
        for (const std::uint32_t vertex : members[group]) size += sizes[vertex];
        if (size >= target_size) continue;
        tally.clear();
        float best_edges = 0;
        for (const std::uint32_t vertex : members[group]) {
            float best_edge = 0;
            for (auto edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge) {
                best_edge = std::max(best_edge, graph.weights[edge]);
                if (groups[graph.targets[edge]] != group) tally.add(groups[graph.targets[edge]], graph.weights[edge]);
            }
            best_edges += best_edge;
        }
        if (tally.entries().empty()) continue;
        const auto [neighbour, weight] = tally.heaviest();
        if (weight >= kLeastRelativeWeight * best_edges / static_cast<float>(members[group].size()))
            sets.union_set(group, neighbour);
    }
    for (std::int32_t& group : groups) group = sets.find_set(group);
    renumber(groups);
}

/// Each vertex moves to the group to which it has most weight, which undoes the odd wrong step of growth.
void settle(const Graph& graph, std::vector<std::int32_t>& groups) {
    Tally tally;
    for (std::size_t vertex = 0; vertex < graph.size(); ++vertex) {
        tally.clear();
        tally.add(groups[vertex], 0);
        for (auto edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge) {
            tally.add(groups[graph.targets[edge]], graph.weights[edge]);
        }
        groups[vertex] = tally.heaviest().label;
    }
    renumber(groups);
}

}  // namespace

std::vector<std::int32_t> cut_graph(const Graph& graph, std::span<const float> sizes, float target_size) {
    Labels labels(graph.size());
    std::iota(labels.groups.begin(), labels.groups.end(), 0);
    for (int round = 0; round < kGrowthRounds; ++round) {
        grow(graph, sizes, target_size, labels);
        settle(graph, labels.groups);
    }
    return std::move(labels.groups);
}

}  // namespace magloom::groups
