#pragma once

#include <cstdint>
#include <span>

#include "magloom/artifacts/kmer_counts.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/context.hpp"

namespace magloom::coverage {

struct HistogramOptions {
    unsigned bars = 32;
    /// Bar i holds the counts from i * width + 1 to (i + 1) * width, and the last bar all higher ones too.
    unsigned width = 10;
    /// Every how many bases a k-mer is looked up. Neighbours share all but a base, and so mostly their count.
    unsigned stride = 1;
};

struct Coverage {
    Matrix histograms;  ///< The share of a read's k-mers in each bar. Missing for a read without k-mers.
    Matrix depths;      ///< One column.
};

Coverage coverage_histograms(const Reads& reads, const KmerCounts& counts, const HistogramOptions& options,
                             Context* progress = nullptr);

/// The least width at which the bars reach past the counts of nearly all reads, but no more than the paper's 10:
/// wider bars blur the rarer genomes, and set a genome's repeats apart from the rest of it.
unsigned fitting_width(const Reads& reads, const KmerCounts& counts, unsigned bars);

/// The depth of a read's genome, from the counts of the read's k-mers. Only a share of a read's k-mers is free of
/// errors, and the same share of the other reads adds to each one's count, so the count is divided by that share.
float estimate_depth(std::span<const std::uint16_t> counts);

}  // namespace magloom::coverage
