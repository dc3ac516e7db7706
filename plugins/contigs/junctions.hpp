#pragma once

#include "magloom/artifacts/assembly.hpp"
#include "magloom/artifacts/graph.hpp"

namespace magloom::contigs {

/// Links each end of a contig to the contigs that it may run into: those that pass through its last segment, and those
/// on the segments that follow. A link's weight is one over the number of these alternatives.
Graph junction_graph(const Assembly& assembly);

}  // namespace magloom::contigs
