#include "cut.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>
#include <utility>

#include "magloom/artifacts/labels.hpp"
#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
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

/// Labels::members() in one array, since at first there are as many groups as reads. Every item must have one.
class Membership {
public:
    explicit Membership(const Labels& labels) : begins_(labels.group_count() + 1), items_(labels.size()) {
        for (const std::int32_t group : labels.groups) ++begins_[group];
        std::partial_sum(begins_.begin(), begins_.end(), begins_.begin());
        for (auto item = static_cast<std::uint32_t>(labels.size()); item-- > 0;)
            items_[--begins_[labels.groups[item]]] = item;
    }

    std::size_t size() const { return begins_.size() - 1; }
    Rows operator[](std::size_t group) const {
        return {items_.data() + begins_[group], items_.data() + begins_[group + 1]};
    }

private:
    std::vector<std::uint32_t> begins_;
    std::vector<std::uint32_t> items_;
};

/// Each small group joins the neighbour of its choice.
void grow(const Graph& graph, std::span<const float> sizes, float target_size, Labels& labels) {
    const Membership members(labels);
    std::vector<std::int32_t> choices(members.size());
    parallel_chunks(members.size(), 256, [&](std::size_t begin, std::size_t end) {
        Tally tally;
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

/// The group to which the vertex has most weight.
std::int32_t heaviest_group(const Graph& graph, std::span<const std::int32_t> groups, std::size_t vertex,
                            Tally& tally) {
    const auto alike = [&](std::uint32_t neighbour) { return groups[neighbour] == groups[vertex]; };
    if (std::ranges::all_of(graph.neighbours(vertex), alike)) return groups[vertex];
    for (auto edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge) {
        tally.add(groups[graph.targets[edge]], graph.weights[edge]);
    }
    return tally.take_heaviest(groups[vertex]).label;
}

}  // namespace

std::vector<bool> worth_binning(const Items& reads, const Graph& overlaps,
                                std::optional<std::uint32_t> least_lone_length) {
    constexpr std::uint32_t kShortest = 1000;
    std::vector<bool> worth(reads.size());
    std::vector<std::uint32_t> lone;
    for (std::uint32_t read = 0; read < reads.size(); ++read) {
        worth[read] = overlaps.degree(read) > 0 || reads.lengths[read] >= least_lone_length.value_or(kShortest);
        if (worth[read] && overlaps.degree(read) == 0) lone.push_back(read);
    }
    const std::size_t most = 40'000 + reads.total_length() / 20'000;
    if (least_lone_length || lone.size() <= most) return worth;
    // Reads of equal length are taken from all over the input.
    std::ranges::nth_element(lone, lone.begin() + static_cast<std::ptrdiff_t>(most), std::greater(),
                             [&](std::uint32_t read) { return std::pair(reads.lengths[read], mix64(read)); });
    for (const std::uint32_t read : std::span(lone).subspan(most)) worth[read] = false;
    return worth;
}

// Vertices must move one after another, or neighbours would swap groups. So threads choose for a window of them in
// advance, and only the few whose neighbour has moved within the window choose again.
void settle(const Graph& graph, std::span<std::int32_t> groups) {
    constexpr std::int32_t kOutdated = -1;
    const std::size_t window = std::max<std::size_t>(graph.size() / 128, 1024);
    std::vector<std::int32_t> choices(window);
    Tally tally;
    for (std::size_t first = 0; first < graph.size(); first += window) {
        const std::size_t count = std::min(window, graph.size() - first);
        parallel_chunks(count, 32, [&](std::size_t begin, std::size_t end) {
            Tally own_tally;
            for (std::size_t i = begin; i < end; ++i) choices[i] = heaviest_group(graph, groups, first + i, own_tally);
        });
        for (std::size_t vertex = first; vertex < first + count; ++vertex) {
            std::int32_t choice = choices[vertex - first];
            if (choice == kOutdated) choice = heaviest_group(graph, groups, vertex, tally);
            if (std::exchange(groups[vertex], choice) == choice) continue;
            const auto neighbours = graph.neighbours(vertex);
            for (auto later = std::ranges::upper_bound(neighbours, vertex);
                 later != neighbours.end() && *later < first + count; ++later)
                choices[*later - first] = kOutdated;
        }
    }
}

std::vector<std::int32_t> cut_graph(const Graph& graph, std::span<const float> sizes, float target_size) {
    Labels labels(graph.size());
    std::ranges::iota(labels.groups, 0);
    for (int round = 0; round < kGrowthRounds; ++round) {
        grow(graph, sizes, target_size, labels);
        settle(graph, labels.groups);
        labels.drop_empty_groups();
    }
    return std::move(labels.groups);
}

}  // namespace magloom::groups
