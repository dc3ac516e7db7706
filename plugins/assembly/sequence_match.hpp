#pragma once

#include <vector>

#include "graph_file.hpp"
#include "magloom/artifacts/reads.hpp"

namespace magloom::assembly {

/// Gives a path to each contig that has none yet and whose bases the graph's segments spell, on either strand.
void match_by_sequence(const GraphFile& file, const Reads& contigs, std::vector<std::vector<Strand>>& paths);

}  // namespace magloom::assembly
