#pragma once

#include <array>
#include <span>
#include <vector>

#include "magloom/pooling.hpp"

namespace magloom::genomes {

/// What is known of items, or of clusters of them.
struct Profiles {
    /// Has no point for any item yet.
    Profiles(std::vector<float> item_sizes, std::size_t axes, std::size_t depth_columns);

    std::vector<float> sizes;  ///< In bases.
    /// Shorter rows say too little to found a cluster: about 12 kb, or less where there is little else.
    float founding_size;
    std::array<View, 2> views;

    /// Whitened.
    View& composition() { return views[0]; }
    const View& composition() const { return views[0]; }
    /// The logarithm of the total, then the share of each sample. It may have no columns.
    View& depth() { return views[1]; }
    const View& depth() const { return views[1]; }

    std::size_t size() const { return sizes.size(); }
    /// A profile for each group.
    Profiles pool(std::span<const Members> groups) const;
    /// Pools the second row into the first.
    void absorb(std::size_t kept, std::size_t absorbed);
};

}  // namespace magloom::genomes
