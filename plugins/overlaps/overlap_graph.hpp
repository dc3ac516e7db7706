#pragma once

#include <cstddef>
#include <vector>

#include "chain.hpp"
#include "magloom/artifacts/graph.hpp"

namespace magloom::overlaps {

/// Weights are in bases, divided by the number of reads that hold them: an overlap inside a repeat weighs little.
struct OverlapGraphs {
    Graph overlaps;  ///< Reads of one place in one genome.
    /// Reads that match from end to end, but far less than their accuracy predicts: one place in two related genomes.
    Graph homologs;
    std::vector<float> depths;  ///< For each item, the other reads over its average base.
    std::size_t chimeras = 0;
};

/// Judges the candidates and keeps the sound ones. Of a chimera, only the longest part keeps its overlaps.
OverlapGraphs build_graphs(Candidates candidates, const Layout& layout, const Items& items);

}  // namespace magloom::overlaps
