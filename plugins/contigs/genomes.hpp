#pragma once

#include "assign.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/reads.hpp"

namespace magloom::contigs {

/// Everything that is known of an assembly. All but the contigs and their sequences may be missing.
struct Evidence {
    const Items& contigs;
    const Reads& sequences;
    const Matrix* depth = nullptr;
    std::vector<const Graph*> links = {};
    std::vector<Grouping> starts = {};
};

struct Genomes {
    std::vector<Belief> beliefs;  ///< Of each contig.
    Graph links;                  ///< A weight is the chance that the link is no accident.
};

/// Finds the genomes that have at least `min_bases`, and each contig's most likely one.
Genomes find_genomes(const Evidence& evidence, std::uint32_t min_bases, std::uint64_t seed);

}  // namespace magloom::contigs
