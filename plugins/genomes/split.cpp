#include "split.hpp"

#include <algorithm>

#include "clusters.hpp"
#include "magloom/parallel.hpp"
#include "magloom/regrouping.hpp"

namespace magloom::genomes {
namespace {

constexpr float kLeastPart = 7e5F;
constexpr float kLeastOddsAgainst = 2;
/// The two halves of one normal distribution lie 2.7 of their standard deviations apart, and of a uniform one 3.5.
constexpr float kLeastSeparation = 4;
/// Halves that repel each other by this much are relatives, however alike.
constexpr float kHomologyOdds = 20;
constexpr int kAttempts = 4;

/// The gap between the halves, in standard deviations of their items along it.
float separation(const View& items, const Halves& halves, const View& centres) {
    const auto first = centres.means.row(0);
    const auto second = centres.means.row(1);
    const float squares =
        spread_toward(items, halves[0], first, second).squares + spread_toward(items, halves[1], second, first).squares;
    return std::sqrt(squared_distance(first, second) * (centres.weights[0] + centres.weights[1]) / squares);
}

float links_between(const Graph& links, const Halves& halves) {
    float total = 0;
    for (const auto item : halves[0]) {
        for (auto edge = links.offsets[item]; edge < links.offsets[item + 1]; ++edge) {
            if (std::ranges::binary_search(halves[1], links.targets[edge])) total += links.weights[edge];
        }
    }
    return total;
}

/// The members to take out of the bin. None if it is one genome.
Members best_split(const Profiles& items, const Graph& links, const Members& members, Random random) {
    float size = 0;
    for (const auto item : members) size += items.sizes[item];
    if (members.size() < 2 || size < 2 * kLeastPart) return {};

    Members best;
    float best_odds = -kLeastOddsAgainst;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
        Halves halves = bisect(items.views, members, random);
        const Clusters pair(items, {halves.begin(), halves.end()});
        if (std::ranges::min(pair.profiles().sizes) < kLeastPart) continue;
        const float link = links_between(links, halves);
        const float odds = pair.merge_odds(0, 1, link);
        if (odds < best_odds &&
            (link < -kHomologyOdds ||
             separation(items.composition(), halves, pair.profiles().composition()) > kLeastSeparation)) {
            best_odds = odds;
            best = std::move(halves[1]);
        }
    }
    return best;
}

}  // namespace

void split_mixtures(const Profiles& items, const Graph& links, Labels& bins) {
    const auto members = bins.members();
    std::vector<Members> leaving(members.size());
    parallel_for(members.size(),
                 [&](std::size_t bin) { leaving[bin] = best_split(items, links, members[bin], Random(bin)); });
    auto next = static_cast<std::int32_t>(members.size());
    for (const Members& part : leaving) {
        for (const auto item : part) bins.groups[item] = next;
        if (!part.empty()) ++next;
    }
}

}  // namespace magloom::genomes
