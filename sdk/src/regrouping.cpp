#include "magloom/regrouping.hpp"

#include "magloom/artifacts/labels.hpp"
#include "magloom/nearest_pools.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// Ignores how well the centres are known, which would let a vague one take everything.
bool prefers_second(std::span<const View> pieces, std::size_t piece, std::span<const View> centres) {
    float preference = 0;
    for (std::size_t kind = 0; kind < pieces.size(); ++kind) {
        const View& view = pieces[kind];
        if (!view.knows(piece) || !centres[kind].knows(0) || !centres[kind].knows(1)) continue;
        const float width = view.scatter.tail * (view.variance(piece) + view.drift);
        const auto misfit = [&](std::size_t half) {
            return width + view.residual(piece, centres[kind], half).distance;
        };
        preference += view.say * view.scatter.slope() * std::log(misfit(0) / misfit(1));
    }
    return preference > 0;
}

Halves divide(std::span<const View> pieces, const Members& members, std::span<const View> centres) {
    std::vector<std::uint8_t> sides(members.size());
    parallel_chunks(members.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) sides[i] = prefers_second(pieces, members[i], centres) ? 1 : 0;
    });
    Halves halves;
    for (std::size_t i = 0; i < members.size(); ++i) halves[sides[i]].push_back(members[i]);
    return halves;
}

Halves cut_in_the_middle(const Members& members) {
    const auto middle = members.begin() + std::ssize(members) / 2;
    return {Members(members.begin(), middle), Members(middle, members.end())};
}

/// Edges of weight 0. The spare ones are loops, which a graph drops.
std::vector<Edge> nearest_pairs(std::span<const View> pools, Rows compared, std::size_t neighbours) {
    const NearestPools index(pools, compared);
    const std::size_t places = neighbours + 1;  // A pool finds itself.
    std::vector<Edge> pairs(compared.size() * places, {0, 0, 0});
    parallel_chunks(compared.size(), 64, [&](std::size_t begin, std::size_t end) {
        std::vector<NearestPools::Match> matches(places);
        for (std::size_t i = begin; i < end; ++i) {
            Edge* pair = &pairs[i * places];
            for (const auto& match : index.find(pools, compared[i], matches)) *pair++ = {compared[i], match.pool, 0};
        }
    });
    return pairs;
}

}  // namespace

Halves bisect(std::span<const View> pieces, const Members& members, Random& random) {
    constexpr std::size_t kSampleSize = 400;
    constexpr int kRounds = 8;
    Members sample = members;
    random.shuffle(sample);
    sample.resize(std::min(sample.size(), kSampleSize));
    std::vector<View> centres;
    for (const View& view : pieces) centres.push_back(view.blank(2));
    const auto is_lopsided = [](const Halves& halves) { return halves[0].empty() || halves[1].empty(); };

    Halves halves = cut_in_the_middle(sample);
    for (int round = 0; round < kRounds && !is_lopsided(halves); ++round) {
        for (std::size_t kind = 0; kind < pieces.size(); ++kind) {
            for (const std::size_t half : {0, 1}) centres[kind].refit(half, pieces[kind], halves[half]);
        }
        Halves next = divide(pieces, sample, centres);
        if (next == halves) break;
        halves = std::move(next);
    }
    halves = divide(pieces, members, centres);
    return is_lopsided(halves) ? cut_in_the_middle(members) : halves;
}

void merge_groups(std::vector<std::int32_t>& groups, const MergeCandidates& candidates, const MergeRule& rule) {
    const Graph linked = candidates.links.contract(groups);
    std::vector<Edge> pairs = nearest_pairs(candidates.pools, candidates.compared, candidates.neighbours);
    std::ranges::copy_if(linked.edges(), std::back_inserter(pairs),
                         [&](const Edge& edge) { return edge.weight > candidates.least_link; });
    const auto owners = agglomerate(Graph::from_edges(linked.size(), pairs), rule);

    Labels merged;
    merged.groups = std::move(groups);
    for (auto& group : merged.groups) {
        if (group != Labels::kNone) group = static_cast<std::int32_t>(owners[group]);
    }
    merged.drop_empty_groups();
    groups = std::move(merged.groups);
}

}  // namespace magloom
