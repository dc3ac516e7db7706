#include "merge.hpp"

#include <algorithm>

#include "clusters.hpp"
#include "magloom/regrouping.hpp"

namespace magloom::genomes {
namespace {

constexpr float kLeastLinkedOdds = 2;
constexpr std::size_t kNeighbours = 6;

void merge_clusters(Clusters& clusters, const MergeCandidates& candidates, float least_odds, Labels& labels) {
    const auto gain = [&](std::uint32_t first, std::uint32_t second, float link) {
        return clusters.merge_odds(first, second, link) - least_odds;
    };
    const auto merge = [&](std::uint32_t kept, std::uint32_t absorbed) { clusters.merge(kept, absorbed); };
    merge_groups(labels.groups, candidates, {gain, merge});
}

}  // namespace

void merge_linked(const Profiles& items, const Graph& links, Labels& labels) {
    Clusters clusters(items, labels.members());
    merge_clusters(clusters, {links}, kLeastLinkedOdds, labels);
}

void merge_similar(const Profiles& items, const Graph& links, Labels& labels) {
    // Small clusters crowd out the neighbours that matter, so ever larger ones are left out of the search.
    for (float least_size = items.founding_size;; least_size *= 4) {
        Clusters clusters(items, labels.members());
        const Profiles& pools = clusters.profiles();
        if (least_size > std::ranges::max(pools.sizes)) return;
        Members compared = pools.composition().known_rows();
        std::erase_if(compared, [&](std::uint32_t cluster) { return pools.sizes[cluster] < least_size; });
        merge_clusters(clusters,
                       {.links = links, .pools = pools.views, .compared = compared, .neighbours = kNeighbours}, 0,
                       labels);
    }
}

}  // namespace magloom::genomes
