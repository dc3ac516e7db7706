#include "magloom/agglomerate.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "magloom/parallel.hpp"
#include "magloom/random.hpp"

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
    explicit Agglomeration(const Graph& candidates)
        : ties_(candidates.size()), owners_(candidates.size()), states_(candidates.size(), State::grown) {
        std::iota(owners_.begin(), owners_.end(), 0);
        favourites_ = grown_ = touched_ = owners_;
        for_each(touched_, [&](std::uint32_t vertex) {
            ties_[vertex].reserve(candidates.degree(vertex));
            for (auto edge = candidates.offsets[vertex]; edge < candidates.offsets[vertex + 1]; ++edge)
                ties_[vertex].push_back({candidates.targets[edge], candidates.weights[edge]});
        });
    }

    /// Returns false if there was nothing to merge.
    bool merge_round(const MergeGain& gain, const MergeAction& merge) {
        for_each(grown_, [&](std::uint32_t cluster) { appraise(cluster, gain); });
        for_each(touched_, [&](std::uint32_t cluster) { choose_favourite(cluster); });
        pair_off();
        for_each(grown_, [&](std::uint32_t kept) {
            const std::uint32_t absorbed = favourites_[kept];
            merge(kept, absorbed);
            ties_[kept].insert(ties_[kept].end(), ties_[absorbed].begin(), ties_[absorbed].end());
            ties_[absorbed] = std::vector<Tie>();
            rename_ties(kept);
        });
        touch_neighbours();
        return !grown_.empty();
    }

    Clusters last_clusters() && {
        for (; !absorbed_.empty(); absorbed_.pop_back()) owners_[absorbed_.back()] = owners_[owners_[absorbed_.back()]];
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
    void appraise(std::uint32_t cluster, const MergeGain& gain) {
        for (Tie& tie : ties_[cluster]) {
            if (states_[tie.other] == State::grown && tie.other < cluster) continue;
            tie.gain = gain(cluster, tie.other, tie.weight);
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
            if (kept == absorbed || favourites_[absorbed] != kept || owners_[kept] != kept) continue;
            if (states_[kept] == State::grown) continue;
            if (ties_[kept].size() < ties_[absorbed].size()) std::swap(kept, absorbed);
            owners_[absorbed] = kept;
            states_[kept] = State::grown;
            grown_.push_back(kept);
            absorbed_.push_back(absorbed);
        }
    }

    /// Points the ties at the clusters of now, and joins those that lead to the same one.
    void rename_ties(std::uint32_t cluster) {
        std::vector<Tie>& ties = ties_[cluster];
        for (Tie& tie : ties) tie.other = owners_[tie.other];
        std::erase_if(ties, [&](const Tie& tie) { return tie.other == cluster; });
        if (!std::ranges::is_sorted(ties, {}, &Tie::other)) std::ranges::stable_sort(ties, {}, &Tie::other);
        std::size_t count = 0;
        for (const Tie& tie : ties) {
            if (count > 0 && ties[count - 1].other == tie.other) {
                ties[count - 1].weight += tie.weight;
            } else {
                ties[count++] = tie;
            }
        }
        ties.resize(count);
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

    std::vector<std::vector<Tie>> ties_;  ///< Sorted by `other`.
    Clusters owners_;                     ///< The cluster that absorbed each, or itself.
    std::vector<State> states_;
    Clusters favourites_;  ///< Each cluster's neighbour of greatest gain, or itself if none is positive.
    Clusters grown_;       ///< In the last round.
    Clusters touched_;     ///< Those, and their neighbours.
    Clusters absorbed_;    ///< In order.
};

}  // namespace

std::vector<std::uint32_t> agglomerate(const Graph& candidates, const MergeGain& gain, const MergeAction& merge) {
    Agglomeration agglomeration(candidates);
    while (agglomeration.merge_round(gain, merge)) {
    }
    return std::move(agglomeration).last_clusters();
}

}  // namespace magloom
