#include "merge.hpp"

#include <algorithm>
#include <numeric>

#include "clusters.hpp"
#include "magloom/agglomerate.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/parallel.hpp"

namespace magloom::genomes {
namespace {

constexpr float kLeastLinkedOdds = 2;
constexpr std::size_t kCandidates = 4;
/// A cluster is compared with so many others on each side along the first axis.
constexpr std::size_t kWindow = 250;

void merge_along(const Graph& candidates, Clusters& clusters, float least_odds, std::vector<std::int32_t>& groups) {
    const auto merged = agglomerate(
        candidates,
        [&](std::uint32_t first, std::uint32_t second, float link) {
            return clusters.merge_odds(first, second, link) - least_odds;
        },
        [&](std::uint32_t kept, std::uint32_t absorbed) { clusters.merge(kept, absorbed); });
    Labels labels;
    for (const std::int32_t group : groups) labels.groups.push_back(static_cast<std::int32_t>(merged[group]));
    labels.drop_empty_groups();
    groups = std::move(labels.groups);
}

/// Pairs each cluster of at least `least_size` with the few that it fits best.
std::vector<Edge> similar_pairs(const Clusters& all, float least_size) {
    const Profiles& clusters = all.profiles();
    std::vector<std::uint32_t> order;
    for (std::uint32_t cluster = 0; cluster < clusters.size(); ++cluster) {
        if (clusters.sizes[cluster] >= least_size && clusters.composition.weights[cluster] > 0)
            order.push_back(cluster);
    }
    std::ranges::stable_sort(order, {}, [&](std::uint32_t cluster) { return clusters.composition.means(cluster, 0); });
    std::vector<Edge> pairs(order.size() * kCandidates, {0, 0, -INFINITY});
    parallel_chunks(order.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto best = std::span(pairs).subspan(i * kCandidates, kCandidates);
            for (std::size_t j = i + 1; j < std::min(order.size(), i + kWindow); ++j) {
                Edge& worst = *std::ranges::min_element(best, {}, &Edge::weight);
                const float odds = all.rough_odds(order[i], order[j]);
                if (odds > worst.weight) worst = {order[i], order[j], odds};
            }
        }
    });
    std::erase_if(pairs, [](const Edge& pair) { return pair.from == pair.to; });
    for (Edge& pair : pairs) pair.weight = 0;
    return pairs;
}

}  // namespace

void merge_linked(const Profiles& items, const Graph& links, std::vector<std::int32_t>& groups) {
    Clusters clusters(items, groups);
    const Graph candidates = links.contract(groups);
    merge_along(candidates, clusters, kLeastLinkedOdds, groups);
}

void merge_similar(const Profiles& items, const Graph& links, std::vector<std::int32_t>& groups) {
    // The window is narrow while clusters are many. Leaving out ever larger ones widens it for those that matter.
    for (float least_size = items.founding_size();; least_size *= 4) {
        Clusters clusters(items, groups);
        if (least_size > std::ranges::max(clusters.profiles().sizes)) return;
        std::vector<Edge> pairs = similar_pairs(clusters, least_size);
        std::ranges::copy(links.contract(groups).edges(), std::back_inserter(pairs));
        const Graph candidates = Graph::from_edges(clusters.profiles().size(), pairs);
        merge_along(candidates, clusters, 0, groups);
    }
}

}  // namespace magloom::genomes
