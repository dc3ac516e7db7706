#pragma once

#include "features.hpp"
#include "links.hpp"

namespace magloom::contigs {

/// Where a contig most likely belongs.
struct Belief {
    std::int32_t group = kNone;
    float probability = 0;
    bool by_links = false;  ///< Without its links, it would have gone elsewhere.
};

/// Places every contig in one of the groups or in none, by belief propagation over the links. Each round refits the
/// groups' centres, the priors and the reliability of the links.
std::vector<Belief> assign(const Features& features, Links& links, std::span<const Grouping> starts, Grouping grouping,
                           int rounds, std::uint64_t seed);

}  // namespace magloom::contigs
