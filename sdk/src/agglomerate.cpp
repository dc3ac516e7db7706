#include "magloom/agglomerate.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
#include "magloom/sum_repeats.hpp"

namespace magloom {
namespace {

using Clusters = std::vector<std::uint32_t>;

struct Tie {
    std::uint32_t other;
    float weight;
    double gain = 0;
};

/// Each round costs only as much as the clusters that it changes, and their neighbours.
class Agglomeration {
public:
    Agglomeration(const Graph& candidates, const MergeRule& rule)
        : rule_(rule), ties_(candidates.size()), owners_(candidates.size()), states_(candidates.size(), State::grown) {
        std::ranges::iota(owners_, 0);
        favourites_ = grown_ = touched_ = owners_;
        for_each(touched_, [&](std::uint32_t vertex) {
            ties_[vertex].reserve(candidates.degree(vertex));
            for (auto edge = candidates.offsets[vertex]; edge < candidates.offsets[vertex + 1]; ++edge)
                ties_[vertex].push_back({candidates.targets[edge], candidates.weights[edge]});
        });
    }

    /// Returns false if there was nothing to merge.
    bool merge_round() {
        for_each(grown_, [&](std::uint32_t cluster) { appraise(cluster); });
        for_each(touched_, [&](std::uint32_t cluster) { choose_favourite(cluster); });
        pair_off();
        for_each(grown_, [&](std::uint32_t cluster) { grow(cluster); });
        for_each(grown_, [&](std::uint32_t cluster) { rename_ties(cluster); });
        touch_neighbours();
        return !grown_.empty();
    }

    Clusters last_clusters() && {
        for (std::uint32_t& owner : owners_) {
            while (owners_[owner] != owner) owner = owners_[owner] = owners_[owners_[owner]];
        }
        return std::move(owners_);
    }

private:
    enum class State : std::uint8_t { settled, grown, beside_grown };

    template <class Body>
    static void for_each(std::span<const std::uint32_t> clusters, Body body) {
        parallel_chunks(clusters.size(), clusters.size() / 256 + 1, [&](std::size_t begin, std::size_t end) {
            std::ranges::for_each(clusters.subspan(begin, end - begin), body);
        });
    }

    /// One end of a tie works out its gain for both.
    void appraise(std::uint32_t cluster) {
        for (Tie& tie : ties_[cluster]) {
            if (states_[tie.other] == State::grown && tie.other < cluster) continue;
            tie.gain = rule_.gain(cluster, tie.other, tie.weight);
            std::ranges::lower_bound(ties_[tie.other], cluster, {}, &Tie::other)->gain = tie.gain;
        }
    }

    /// Both ends rank a tie alike, so the best of all is mutual. Equal gains rank at random, or a chain of them would
    /// take a round for each link.
    void choose_favourite(std::uint32_t cluster) {
        std::tuple<double, std::uint64_t, std::uint32_t> best = {0, UINT64_MAX, cluster};
        for (const Tie& tie : ties_[cluster]) {
            if (!(tie.gain >= std::get<0>(best))) continue;
            const auto lot = mix64(std::uint64_t{std::min(cluster, tie.other)} << 32 | std::max(cluster, tie.other));
            best = std::max(best, {tie.gain, lot, tie.other});
        }
        favourites_[cluster] = std::get<2>(best);
        states_[cluster] = State::settled;
    }

    void pair_off() {
        grown_.clear();
        for (const auto cluster : touched_) {
            auto [kept, absorbed] = std::pair(cluster, favourites_[cluster]);
            if (kept == absorbed || favourites_[absorbed] != kept) continue;
            if (states_[kept] == State::grown || states_[absorbed] == State::grown) continue;
            if (ties_[kept].size() < ties_[absorbed].size()) std::swap(kept, absorbed);
            states_[kept] = State::grown;
            grown_.push_back(kept);
        }
    }

    /// The neighbours that favour a cluster and that it may take in this round, best first. Waiting gives better
    /// clusters, but a hub must take many, or its ties would all be appraised again after each one.
    std::vector<Tie> suitors_of(std::uint32_t cluster) const {
        constexpr std::size_t kHubTies = 1024;
        constexpr std::size_t kTiesPerSuitor = 32;
        if (ties_[cluster].size() < kHubTies) return {};
        std::vector<Tie> suitors;
        std::ranges::copy_if(ties_[cluster], std::back_inserter(suitors), [&](const Tie& tie) {
            return favourites_[tie.other] == cluster && tie.other != favourites_[cluster];
        });
        std::ranges::stable_sort(suitors, std::greater<>(), &Tie::gain);
        suitors.resize(std::min(suitors.size(), ties_[cluster].size() / kTiesPerSuitor));
        return suitors;
    }

    void grow(std::uint32_t cluster) {
        const std::vector<Tie> suitors = suitors_of(cluster);
        std::set<std::uint32_t> parts = {cluster};
        const auto take = [&](std::uint32_t other) {
            rule_.merge(cluster, other);
            owners_[other] = cluster;
            parts.insert(other);
            ties_[cluster].append_range(std::exchange(ties_[other], {}));
        };
        take(favourites_[cluster]);
        for (const Tie& suitor : suitors) {
            float weight = 0;
            for (const Tie& tie : ties_[suitor.other]) weight += parts.contains(tie.other) ? tie.weight : 0;
            if (rule_.gain(cluster, suitor.other, weight) > 0) take(suitor.other);
        }
    }

    /// Points the ties at the clusters of now, and joins those that lead to the same one.
    void rename_ties(std::uint32_t cluster) {
        std::vector<Tie>& ties = ties_[cluster];
        for (Tie& tie : ties) tie.other = owners_[tie.other];
        std::erase_if(ties, [&](const Tie& tie) { return tie.other == cluster; });
        if (!std::ranges::is_sorted(ties, {}, &Tie::other)) std::ranges::stable_sort(ties, {}, &Tie::other);
        sum_repeats(ties, &Tie::other, &Tie::weight);
    }

    void touch_neighbours() {
        touched_ = grown_;
        for (const auto cluster : grown_) {
            for (const Tie& tie : ties_[cluster]) {
                if (states_[tie.other] != State::settled) continue;
                states_[tie.other] = State::beside_grown;
                touched_.push_back(tie.other);
            }
        }
        for_each(std::span(touched_).subspan(grown_.size()), [&](std::uint32_t cluster) { rename_ties(cluster); });
    }

    const MergeRule& rule_;
    std::vector<std::vector<Tie>> ties_;  ///< Sorted by `other`.
    Clusters owners_;                     ///< The cluster that absorbed each, or itself.
    std::vector<State> states_;
    Clusters favourites_;  ///< Each cluster's neighbour of greatest gain, or itself if none is positive.
    Clusters grown_;       ///< In the last round.
    Clusters touched_;     ///< Those, and their neighbours.
};

}  // namespace

std::vector<std::uint32_t> agglomerate(const Graph& candidates, const MergeRule& rule) {
    Agglomeration agglomeration(candidates, rule);
    while (agglomeration.merge_round()) {
    }
    return std::move(agglomeration).last_clusters();
}

}  // namespace magloom
