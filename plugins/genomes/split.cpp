#include "split.hpp"

#include <algorithm>
#include <numeric>

#include "clusters.hpp"
#include "magloom/parallel.hpp"

namespace magloom::genomes {
namespace {

constexpr float kLeastPart = 7e5F;
constexpr float kLeastOddsAgainst = 2;
/// The two halves of one normal distribution lie 2.7 of their standard deviations apart, and of a uniform one 3.5.
constexpr float kLeastSeparation = 4;
/// Halves that repel each other by this much are relatives, however alike.
constexpr float kHomologyOdds = 20;
constexpr std::size_t kAttempts = 4;
constexpr int kIterations = 8;

/// How far the row lies from a half, in its own variances.
float misfit(const Profiles& rows, std::size_t row, const Profiles& halves, std::size_t half) {
    return rows.composition.weights[row] *
               squared_distance(rows.composition.means.row(row), halves.composition.means.row(half)) +
           rows.depth.weights[row] * squared_distance(rows.depth.means.row(row), halves.depth.means.row(half));
}

/// Two-means, from one item against the rest. Returns each item's half.
std::vector<std::int32_t> bisect(const Profiles& items, std::size_t seed) {
    std::vector<std::int32_t> sides(items.size());
    sides[seed] = 1;
    for (int iteration = 0; iteration < kIterations; ++iteration) {
        const Profiles halves = items.pool(sides);
        if (halves.size() < 2) break;
        // A lone seed is mostly noise, and nothing else is near it. It only gives a direction, so the first cut is
        // moved to the centre.
        const float shift =
            iteration > 0 ? 0 : squared_distance(halves.composition.means.row(0), halves.composition.means.row(1));
        for (std::size_t item = 0; item < items.size(); ++item) {
            const float from_rest = misfit(items, item, halves, 0) + items.composition.weights[item] * shift;
            sides[item] = from_rest > misfit(items, item, halves, 1) ? 1 : 0;
        }
    }
    return sides;
}

/// The gap between the halves, in standard deviations of their items along it.
float separation(const Profiles& items, std::span<const std::int32_t> sides, const Profiles& halves) {
    const Matrix& centres = halves.composition.means;
    const float gap = squared_distance(centres.row(0), centres.row(1));
    float squares = 0;
    for (std::size_t item = 0; item < items.size(); ++item) {
        const std::size_t side = sides[item];
        squares +=
            items.composition.weights[item] *
            squared_offset_along(items.composition.means.row(item), centres.row(side), centres.row(1 - side), gap);
    }
    return std::sqrt(gap * (halves.composition.weights[0] + halves.composition.weights[1]) / squares);
}

/// Each item's half, or nothing if the items are of one genome.
std::vector<std::int32_t> best_split(const Profiles& items, const Graph& links) {
    if (items.size() < 2 || std::accumulate(items.sizes.begin(), items.sizes.end(), 0.0F) < 2 * kLeastPart) return {};
    std::vector<std::size_t> seeds(items.size());
    std::iota(seeds.begin(), seeds.end(), 0);
    std::ranges::stable_sort(seeds, std::greater(), [&](std::size_t item) { return items.sizes[item]; });
    seeds.resize(std::min(seeds.size(), kAttempts));

    std::vector<std::int32_t> best;
    float best_odds = -kLeastOddsAgainst;
    for (const std::size_t seed : seeds) {
        std::vector<std::int32_t> sides = bisect(items, seed);
        const Clusters halves(items, sides);
        if (halves.profiles().size() < 2 || std::ranges::min(halves.profiles().sizes) < kLeastPart) continue;
        const Graph between = links.contract(sides);
        const float link = between.weights.empty() ? 0 : between.weights[0];
        const float odds = halves.merge_odds(0, 1, link);
        if (odds < best_odds &&
            (link < -kHomologyOdds || separation(items, sides, halves.profiles()) > kLeastSeparation)) {
            best_odds = odds;
            best = std::move(sides);
        }
    }
    return best;
}

}  // namespace

void split_mixtures(const Profiles& items, const Graph& links, Labels& bins) {
    const auto members = bins.members();
    std::vector<std::vector<std::int32_t>> splits(members.size());
    parallel_for(members.size(), [&](std::size_t bin) {
        splits[bin] = best_split(items.select(members[bin]), links.select(members[bin]));
    });
    auto next = static_cast<std::int32_t>(members.size());
    for (std::size_t bin = 0; bin < members.size(); ++bin) {
        if (splits[bin].empty()) continue;
        for (std::size_t i = 0; i < members[bin].size(); ++i) {
            if (splits[bin][i] == 1) bins.groups[members[bin][i]] = next;
        }
        ++next;
    }
}

}  // namespace magloom::genomes
