#include "shatter.hpp"

#include <algorithm>

#include "gap.hpp"
#include "magloom/parallel.hpp"
#include "magloom/random.hpp"

namespace magloom::contigs {
namespace {

constexpr std::uint64_t kShardBases = 400'000;
constexpr std::size_t kSampleSize = 400;
using Halves = std::array<Members, 2>;

/// Ignores how well the centres are known, which would let a vague one take everything.
Halves divide(const Features& features, const Members& contigs, const std::array<Centre, 2>& centres) {
    Halves halves;
    for (const auto contig : contigs) {
        float preference = 0;
        for (std::size_t kind = 0; kind < kViewCount; ++kind) {
            const View& view = features.views[kind];
            if (!view.knows(contig) || centres[0].precision[kind] == 0 || centres[1].precision[kind] == 0) continue;
            const auto fit = [&](const Centre& centre) {
                const float distance = squared_distance(view.points.row(contig), centre.position[kind]);
                return view.log_density(distance, view.variance(contig) + view.drift);
            };
            preference += view.weight() * (fit(centres[1]) - fit(centres[0]));
        }
        halves[preference > 0 ? 1 : 0].push_back(contig);
    }
    return halves;
}

/// Two-means on a sample. It starts from a random division, so that both halves are large unless the data says no.
Halves bisect(const Features& features, const Members& contigs, Random& random) {
    Members sample = contigs;
    random.shuffle(sample);
    sample.resize(std::min(sample.size(), kSampleSize));
    const auto middle = [](const Members& members) {
        const auto half = members.begin() + static_cast<std::ptrdiff_t>(members.size() / 2);
        return Halves{Members(members.begin(), half), Members(half, members.end())};
    };
    Halves halves = middle(sample);
    std::array<Centre, 2> centres;
    for (int round = 0; round < 8 && !halves[0].empty() && !halves[1].empty(); ++round) {
        centres = {fit_centre(features, halves[0], 0), fit_centre(features, halves[1], 0)};
        Halves next = divide(features, sample, centres);
        if (next == halves) break;
        halves = std::move(next);
    }
    halves = divide(features, contigs, centres);
    return halves[0].empty() || halves[1].empty() ? middle(contigs) : halves;
}

}  // namespace

Grouping shatter(const Features& features, const Grouping& grouping, std::uint64_t seed) {
    std::vector<Members> pending = features.anchors(grouping);
    Members& loose = pending.emplace_back();
    for (std::uint32_t contig = 0; contig < features.size(); ++contig) {
        if (grouping[contig] == kNone && features.is_anchor(contig)) loose.push_back(contig);
    }

    Grouping shards(features.size(), kNone);
    std::int32_t shard_count = 0;
    while (!pending.empty()) {
        std::vector<Members> large;
        for (Members& members : pending) {
            if (members.size() > 1 && features.bases(members) > kShardBases) {
                large.push_back(std::move(members));
            } else if (!members.empty()) {
                for (const auto contig : members) shards[contig] = shard_count;
                ++shard_count;
            }
        }
        pending.assign(2 * large.size(), {});
        seed = mix64(seed + 1);
        parallel_for(large.size(), [&](std::size_t i) {
            Random random(derive_seed(seed, i));
            std::ranges::move(bisect(features, large[i], random), &pending[2 * i]);
        });
    }
    return shards;
}

Grouping halve(const Features& features, const Grouping& grouping, std::uint64_t seed) {
    constexpr int kAttempts = 6;
    const auto groups = features.anchors(grouping);
    Grouping result(features.size(), kNone);
    parallel_for(groups.size(), [&](std::size_t group) {
        Random random(derive_seed(seed, group));
        Halves best = {groups[group], {}};
        float best_worth = 0;
        for (int attempt = 0; attempt < kAttempts && groups[group].size() > 1; ++attempt) {
            Halves halves = bisect(features, groups[group], random);
            const Outline first = outline(features, halves[0]);
            const Outline second = outline(features, halves[1]);
            const Gap gap = gap_between(features, first, second);
            const float worth = (gap.composition + gap.depth) * std::min(first.bases, second.bases);
            if (worth > best_worth) {
                best_worth = worth;
                best = std::move(halves);
            }
        }
        for (std::size_t side = 0; side < 2; ++side) {
            for (const auto contig : best[side]) result[contig] = static_cast<std::int32_t>(2 * group + side);
        }
    });
    return result;
}

}  // namespace magloom::contigs
