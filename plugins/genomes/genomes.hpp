#pragma once

#include <cstdint>
#include <span>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::genomes {

/// Pieces of genomes: contigs, or groups of reads.
struct Pieces {
    std::span<const std::uint32_t> lengths;
    const Matrix& composition;  ///< K-mer frequencies.
    const Matrix& depth;        ///< A column for each sample. It may have none.
    const Graph& links;         ///< Weights are the log odds, in nats, that both ends are of one genome.
};

/// Sorts the pieces into genomes of at least `least_size` bases, each piece with its probability.
Labels find_genomes(const Pieces& pieces, double least_size);

}  // namespace magloom::genomes
