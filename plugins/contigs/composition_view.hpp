#pragma once

#include "features.hpp"
#include "magloom/artifacts/reads.hpp"

namespace magloom::contigs {

/// Square roots of 5-mer frequencies, in the directions that vary most between genomes and least within them.
/// What varies within a genome is learned from pieces of the contigs of each group. A contig in no group counts as a
/// group by itself. The view is empty if there is too little sequence to learn from.
void set_composition_view(Features& features, const Reads& sequences, const Grouping& grouping);

}  // namespace magloom::contigs
