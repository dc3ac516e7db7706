#include "shatter.hpp"

#include <algorithm>

#include "magloom/parallel.hpp"
#include "magloom/regrouping.hpp"
#include "outlines.hpp"

namespace magloom::contigs {

Grouping shatter(const Features& features, const Grouping& grouping, std::uint64_t seed) {
    constexpr std::uint64_t kShardBases = 400'000;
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
            std::ranges::move(bisect(features.views, large[i], random), &pending[2 * i]);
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
            Halves halves = bisect(features.views, groups[group], random);
            const Outlines outlines(features, halves);
            const Gap gap = outlines.gap(0, 1);
            const float worth = (gap.composition + gap.depth) * std::min(outlines[0].bases, outlines[1].bases);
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
