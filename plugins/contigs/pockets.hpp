#pragma once

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::contigs {

/// What label propagation needs to fill in the contigs that are like no genome but lie within one, such as islands.
struct Pockets {
    Graph links;        ///< Those of the contigs that fit no bin, to each other and to bins that may grow.
    Matrix reluctance;  ///< One column. The longer a contig, the surer it is that it does not fit.
};

/// `circular` is empty, or has a flag for each contig.
Pockets find_pockets(const Items& contigs, std::span<const std::uint8_t> circular, const Graph& links,
                     const Labels& bins);

}  // namespace magloom::contigs
