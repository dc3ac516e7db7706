#pragma once

#include <vector>

#include "profiles.hpp"

namespace magloom::genomes {

/// Clusters of items that can be compared and merged.
class Clusters {
public:
    /// `items` must outlive the clusters.
    Clusters(const Profiles& items, std::vector<Members> members);

    const Profiles& profiles() const { return pooled_; }
    /// The log odds that two clusters are parts of one genome, rather than of relatives. `link` is what links say.
    float merge_odds(std::size_t first, std::size_t second, float link) const;
    void merge(std::size_t kept, std::size_t absorbed);

private:
    float composition_odds(std::size_t first, std::size_t second, float other_odds) const;
    float odds_without_composition(std::size_t first, std::size_t second, float link) const;
    float stretch_toward(std::size_t cluster, std::size_t other) const;

    const Profiles& items_;
    std::vector<Members> members_;
    Profiles pooled_;
};

}  // namespace magloom::genomes
