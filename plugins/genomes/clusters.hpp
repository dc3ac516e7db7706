#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "profiles.hpp"

namespace magloom::genomes {

/// Clusters of items that can be compared and merged.
class Clusters {
public:
    /// Every item must be in a group. `items` must outlive the clusters.
    Clusters(const Profiles& items, std::span<const std::int32_t> groups);

    const Profiles& profiles() const { return pooled_; }
    /// The log odds that two clusters are parts of one genome, rather than of relatives. `link` is what links say.
    float merge_odds(std::size_t first, std::size_t second, float link) const;
    /// A quick stand-in, for ranking candidates. It is -infinity if they could not merge without links.
    float rough_odds(std::size_t first, std::size_t second) const;
    void merge(std::size_t kept, std::size_t absorbed);

private:
    float composition_odds(std::size_t first, std::size_t second, float other_odds, bool exact) const;
    float odds_without_composition(std::size_t first, std::size_t second, float link) const;
    float stretch_toward(std::size_t cluster, std::size_t other, float distance) const;

    const Profiles& items_;
    /// An agreement as loose as that of two pieces of this length is as likely to be with a relative as not.
    float telling_length_;
    Profiles pooled_;
    std::vector<std::vector<std::uint32_t>> members_;
};

}  // namespace magloom::genomes
