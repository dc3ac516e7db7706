#include "assign.hpp"

#include <algorithm>
#include <numeric>

#include "centres.hpp"
#include "magloom/large_array.hpp"
#include "magloom/nearest_pools.hpp"
#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
#include "priors.hpp"

namespace magloom::contigs {
namespace {

constexpr std::size_t kShortlistSize = 6;
/// No prior makes up for a fit that is this many nats worse than the best.
constexpr float kShortlistMargin = 15;
/// A contig this long has been weighed as a group of its own, and is not simply dropped from the group it joined.
constexpr std::uint32_t kLongContig = 100'000;
/// False links join relatives far more often than chance would, so agreeing on a rare genome proves only so much.
constexpr float kMinChanceAgreement = 0.05F;

/// The groups that a contig considers, apart from those that its neighbours suggest. Unused places hold kNone.
using Shortlist = std::array<std::int32_t, kShortlistSize>;

std::vector<Shortlist> draw_up_shortlists(const Features& features, const Views& centres) {
    const NearestPools index(centres, centres[kComposition].known_rows());
    auto shortlists = large_vector<Shortlist>(features.size());
    parallel_chunks(features.size(), 512, [&](std::size_t begin, std::size_t end) {
        std::array<NearestPools::Match, kShortlistSize> matches;
        for (std::size_t contig = begin; contig < end; ++contig) {
            shortlists[contig].fill(kNone);
            std::ranges::transform(index.find(features.views, contig, matches, kShortlistMargin),
                                   shortlists[contig].begin(), &NearestPools::Match::pool);
        }
    });
    return shortlists;
}

/// A contig's two best guesses, leaving out what it heard from the neighbour that it tells.
struct Message {
    std::array<std::int32_t, 2> groups = {kNone, kNone};
    std::array<float, 2> probabilities = {0, 0};

    float undecided() const { return std::max(0.0F, 1 - probabilities[0] - probabilities[1]); }
    float probability(std::int32_t group) const {
        return (groups[0] == group ? probabilities[0] : 0) + (groups[1] == group ? probabilities[1] : 0);
    }
};

Message two_best(std::span<const std::int32_t> groups, std::span<const float> weights) {
    Message best;
    float total = 0;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        total += weights[i];
        if (weights[i] > best.probabilities[0]) {
            best = {{groups[i], best.groups[0]}, {weights[i], best.probabilities[0]}};
        } else if (weights[i] > best.probabilities[1]) {
            best.groups[1] = groups[i];
            best.probabilities[1] = weights[i];
        }
    }
    for (float& probability : best.probabilities) probability /= total;
    return best;
}

std::size_t draw(std::span<const float> weights, Random random) {
    double left = random.uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
    std::size_t chosen = 0;
    while (chosen + 1 < weights.size() && (left -= weights[chosen]) > 0) ++chosen;
    return chosen;
}

/// How many times likelier the message is if the listener is in this group and the link is real.
float support(const Message& message, std::int32_t group, const Priors& priors) {
    return message.probability(group) / std::max(priors.share(group), kMinChanceAgreement) + message.undecided();
}

/// One round: reads the last round's messages, and writes the next.
struct Round {
    const Features& features;
    const Links& links;
    const Grouping& grouping;
    const Views& centres;
    const Priors& priors;
    const std::vector<Message>& heard;
    std::vector<Message>& told;
    Grouping& draws;
    std::uint64_t seed;

    struct Workspace {
        std::vector<std::int32_t> groups;
        std::vector<float> scores, weights, factors, cavity;
    };

    float own_score(std::uint32_t contig, std::int32_t group) const {
        float score = priors.log_prior(contig, group);
        if (group == kNone) return score;
        const bool helped_fit = grouping[contig] == group && features.is_anchor(contig);
        for (const auto kind : {kComposition, kAbundance, kProfile})
            score += log_odds(features, kind, contig, centres, group, helped_fit);
        return score;
    }

    Belief update(std::uint32_t contig, const Shortlist& shortlist, Workspace& work) const {
        const auto first = links.graph.offsets[contig];
        const std::size_t degree = links.graph.degree(contig);
        auto& groups = work.groups;
        groups.assign(shortlist.begin(), shortlist.end());
        groups.insert(groups.end(), {kNone, grouping[contig]});
        for (std::size_t i = 0; i < degree; ++i) groups.push_back(heard[links.reverse[first + i]].groups[0]);
        std::ranges::sort(groups);
        groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
        if (features.lengths[contig] >= kLongContig && grouping[contig] != kNone) std::erase(groups, kNone);

        work.scores.clear();
        for (const auto group : groups) work.scores.push_back(own_score(contig, group));
        const auto best_alone = groups[std::ranges::max_element(work.scores) - work.scores.begin()];

        work.factors.clear();
        for (std::size_t i = 0; i < degree; ++i) {
            const float reliability = links.graph.weights[first + i];
            for (std::size_t j = 0; j < groups.size(); ++j) {
                const float said = support(heard[links.reverse[first + i]], groups[j], priors);
                work.factors.push_back(1 - reliability + reliability * said);
                work.scores[j] += std::log(work.factors.back());
            }
        }
        const float top = std::ranges::max(work.scores);
        work.weights.clear();
        for (const float score : work.scores) work.weights.push_back(std::exp(score - top));

        work.cavity.resize(groups.size());
        for (std::size_t i = 0; i < degree; ++i) {
            for (std::size_t j = 0; j < groups.size(); ++j)
                work.cavity[j] = work.weights[j] / work.factors[i * groups.size() + j];
            told[first + i] = two_best(groups, work.cavity);
        }
        draws[contig] = groups[draw(work.weights, Random(derive_seed(seed, contig)))];
        const Message best = two_best(groups, work.weights);
        return {best.groups[0], best.probabilities[0], best.groups[0] != best_alone};
    }
};

/// A step of expectation maximisation: each end of a link predicts the other without having heard from it.
void learn_reliability(Links& links, const std::vector<Message>& messages, const Priors& priors) {
    constexpr double kPseudoLinks = 4;
    constexpr std::size_t kChunk = 8192;
    struct Tally {
        double real = 0;
        double seen = 0;
    };
    std::vector<std::vector<Tally>> parts(messages.size() / kChunk + 1, std::vector<Tally>(links.class_count));
    parallel_chunks(messages.size(), kChunk, [&](std::size_t begin, std::size_t end) {
        for (std::size_t entry = begin; entry < end; ++entry) {
            if (links.reverse[entry] < entry) continue;
            const Message& near = messages[entry];
            // Two contigs that both fit nowhere say nothing about their link.
            const Message& far = messages[links.reverse[entry]];
            if (near.groups[0] == kNone || far.groups[0] == kNone) continue;
            float agreement = near.undecided();
            for (std::size_t i = 0; i < 2; ++i)
                agreement += near.probabilities[i] * support(far, near.groups[i], priors);
            const float reliability = links.graph.weights[entry];
            Tally& tally = parts[begin / kChunk][links.classes[entry]];
            tally.real += reliability * agreement / (reliability * agreement + 1 - reliability);
            ++tally.seen;
        }
    });
    std::vector<float> reliabilities;
    for (std::size_t kind = 0; kind < links.class_count; ++kind) {
        Tally total{kPseudoLinks / 2, kPseudoLinks};
        for (const auto& part : parts) total = {total.real + part[kind].real, total.seen + part[kind].seen};
        reliabilities.push_back(static_cast<float>(std::min(0.995, total.real / total.seen)));
    }
    parallel_chunks(messages.size(), kChunk, [&](std::size_t begin, std::size_t end) {
        for (std::size_t entry = begin; entry < end; ++entry)
            links.graph.weights[entry] = reliabilities[links.classes[entry]];
    });
}

}  // namespace

std::vector<Belief> assign(const Features& features, Links& links, std::span<const Grouping> starts, Grouping grouping,
                           int rounds, std::uint64_t seed) {
    constexpr float kFirstConfidence = 0.7F;
    std::vector<std::uint64_t> group_bases;
    for (const Members& anchors : features.anchors(grouping)) group_bases.push_back(features.bases(anchors));
    const std::size_t group_count = group_bases.size();
    // The rest of a group cannot vouch for a contig that is much of it. Such a contig moves only with its group.
    std::vector<std::uint8_t> fixed(features.size());
    auto heard = large_vector<Message>(links.graph.targets.size());
    auto told = large_vector<Message>(heard.size());
    parallel_chunks(features.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t contig = begin; contig < end; ++contig) {
            if (grouping[contig] == kNone) continue;
            const std::uint64_t length = features.lengths[contig];
            fixed[contig] = length >= kLongContig && 3 * length > group_bases[grouping[contig]];
            const Message message{{grouping[contig], kNone}, {fixed[contig] ? 1 : kFirstConfidence, 0}};
            for (auto entry = links.graph.offsets[contig]; entry < links.graph.offsets[contig + 1]; ++entry)
                heard[entry] = told[entry] = message;
        }
    });
    std::vector<Shortlist> shortlists;
    auto beliefs = large_vector<Belief>(features.size());
    Grouping draws = grouping;

    for (int number = 0; number < rounds; ++number) {
        auto anchors = features.anchors(grouping);
        anchors.resize(group_count);
        const Views centres = fit_centres(features, anchors);
        if (number == 0) shortlists = draw_up_shortlists(features, centres);
        const Grouping last_draws = draws;
        const Priors priors(features, last_draws, group_count, starts);
        const Round round{features, links, grouping, centres, priors, heard, told, draws, derive_seed(seed, number)};
        parallel_chunks(features.size(), 512, [&](std::size_t begin, std::size_t end) {
            Round::Workspace work;
            for (auto contig = static_cast<std::uint32_t>(begin); contig < end; ++contig) {
                beliefs[contig] =
                    fixed[contig] ? Belief{grouping[contig], 1} : round.update(contig, shortlists[contig], work);
            }
        });
        heard.swap(told);
        learn_reliability(links, heard, priors);
        std::ranges::transform(beliefs, grouping.begin(), &Belief::group);
    }
    return beliefs;
}

}  // namespace magloom::contigs
