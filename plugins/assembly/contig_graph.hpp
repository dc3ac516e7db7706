#pragma once

#include "magloom/artifacts/assembly.hpp"
#include "magloom/artifacts/graph.hpp"

namespace magloom::assembly {

/// Which segments of two contigs must be linked for the contigs to be neighbours.
enum class Contact {
    anywhere,  ///< Any segment of each.
    ends,      ///< The first or last of one, and any of the other.
};

/// Joins contigs whose segments are linked, with weight 1. A segment that lies in more than `max_sharing` contigs is
/// left out: it would join them all to one another, and says nothing of their genome.
Graph contig_graph(const Assembly& assembly, Contact contact, std::size_t max_sharing);

}  // namespace magloom::assembly
