#pragma once

#include <array>
#include <span>
#include <vector>

#include "magloom/agglomerate.hpp"
#include "magloom/pooling.hpp"
#include "magloom/random.hpp"

/// Cutting groups of pieces apart, and merging them. Whether either is right is for the caller's model to judge.
namespace magloom {

using Halves = std::array<Members, 2>;

/// Two-means on a sample of two or more members. It starts from a random division, so that both halves are large unless
/// the data says no. Neither is empty.
Halves bisect(std::span<const View> pieces, const Members& members, Random& random);

/// Which groups may merge.
struct MergeCandidates {
    const Graph& links;            ///< Between pieces. Groups are candidates if the links between them add up...
    float least_link = -INFINITY;  ///< ...to more than this.
    std::span<const View> pools = {};
    Rows compared = {};          ///< Each of these groups is also a candidate with those of them...
    std::size_t neighbours = 0;  ///< ...that lie nearest to it in `pools`, up to so many.
};

/// Merges groups by agglomerate(), and numbers those that remain without gaps. `groups` has each piece's group, or
/// Labels::kNone.
void merge_groups(std::vector<std::int32_t>& groups, const MergeCandidates& candidates, const MergeRule& rule);

}  // namespace magloom
