#pragma once

#include <unordered_map>

#include "features.hpp"

namespace magloom::contigs {

/// What a contig's genome is likely to be before its sequence, depth and links are looked at.
class Priors {
public:
    /// `grouping` holds a draw from each contig's posterior: counting likeliest groups would let a large one grow on
    /// doubtful contigs. `starts` are the user's binnings. The arguments must outlive the object.
    Priors(const Features& features, const Grouping& grouping, std::size_t group_count,
           std::span<const Grouping> starts);

    /// A log weight. The group may be kNone.
    float log_prior(std::uint32_t contig, std::int32_t group) const;
    /// Of all contigs, the share in this group.
    float share(std::int32_t group) const { return shares_[group + 1]; }

private:
    const Features& features_;
    const Grouping& grouping_;
    std::span<const Grouping> starts_;
    /// A row for kNone and for each group, a column for each class of length.
    Matrix counts_;
    std::vector<float> shares_;
    /// For each binning, the log odds that a starting bin lends to a group that corresponds to it.
    std::vector<std::unordered_map<std::uint64_t, float>> bonuses_;
};

/// One number for a pair of groups.
inline std::uint64_t pair_key(std::int32_t first, std::int32_t second) {
    return static_cast<std::uint64_t>(first) << 32 | static_cast<std::uint32_t>(second);
}

}  // namespace magloom::contigs
