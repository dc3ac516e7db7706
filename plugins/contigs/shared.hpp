#pragma once

#include <cstdint>
#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::contigs {

struct SharedContig {
    std::uint32_t contig;
    std::vector<std::int32_t> bins;  ///< Two or more, in rising order.
};

/// The contigs that lie in, or are linked to long contigs of, several bins, and are deep enough to lie in them all.
/// Without depth, being short stands in for that. Each of the last three arguments may be null.
std::vector<SharedContig> find_shared(const Items& contigs, const Labels& bins, const Matrix* depth,
                                      const Graph* junctions, const Graph* read_links);

}  // namespace magloom::contigs
