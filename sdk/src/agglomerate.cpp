#include "magloom/agglomerate.hpp"

#include <boost/container/flat_map.hpp>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

namespace magloom {
namespace {

struct Offer {
    double gain;
    std::uint32_t first, second;
    std::uint32_t merges_before;  ///< It lapses once either cluster has merged since.

    bool operator<(const Offer& other) const {
        return std::tie(gain, other.first, other.second) < std::tie(other.gain, first, second);
    }
};

}  // namespace

std::vector<std::uint32_t> agglomerate(const Graph& candidates, const MergeGain& gain, const MergeAction& merge) {
    std::vector<boost::container::flat_map<std::uint32_t, float>> neighbours(candidates.size());
    std::vector<std::uint32_t> last_merge(candidates.size());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> merges;
    std::priority_queue<Offer> offers;
    const auto offer = [&](std::uint32_t first, std::uint32_t second, float weight) {
        const double worth = gain(first, second, weight);
        if (worth > 0) offers.push({worth, first, second, static_cast<std::uint32_t>(merges.size())});
    };
    for (std::uint32_t vertex = 0; vertex < candidates.size(); ++vertex) {
        for (auto edge = candidates.offsets[vertex]; edge < candidates.offsets[vertex + 1]; ++edge) {
            neighbours[vertex].emplace(candidates.targets[edge], candidates.weights[edge]);
            if (vertex < candidates.targets[edge]) offer(vertex, candidates.targets[edge], candidates.weights[edge]);
        }
    }

    while (!offers.empty()) {
        const Offer best = offers.top();
        offers.pop();
        if (std::max(last_merge[best.first], last_merge[best.second]) > best.merges_before) continue;
        auto [kept, absorbed] = std::pair(best.first, best.second);
        if (neighbours[kept].size() < neighbours[absorbed].size()) std::swap(kept, absorbed);
        merge(kept, absorbed);
        merges.emplace_back(kept, absorbed);
        last_merge[kept] = last_merge[absorbed] = merges.size();

        for (const auto& [other, weight] : std::exchange(neighbours[absorbed], {})) {
            neighbours[other].erase(absorbed);
            if (other != kept) neighbours[other][kept] = neighbours[kept][other] += weight;
        }
        for (const auto& [other, weight] : neighbours[kept]) offer(kept, other, weight);
    }

    std::vector<std::uint32_t> clusters(candidates.size());
    std::iota(clusters.begin(), clusters.end(), 0);
    for (; !merges.empty(); merges.pop_back()) clusters[merges.back().second] = clusters[merges.back().first];
    return clusters;
}

}  // namespace magloom
