#pragma once

#include <cstdint>
#include <vector>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom {

/// The figures of one bin. Those that cannot be known are NaN.
struct BinSummary {
    std::size_t sequences = 0;
    std::uint64_t bases = 0;
    std::uint32_t n50 = 0;
    double gc = 0;  ///< A share of the bases.
    /// Weighted by length: the mean over contigs, or the median over reads, whose own estimates are noisy.
    std::vector<double> sample_depths;
    double depth = 0;        ///< Over all samples.
    double genome_size = 0;  ///< The bases of contigs, or those of reads divided by the depth.
};

/// A summary for each group. `depth` has a column for each sample, and may be null.
std::vector<BinSummary> summarize_bins(const Items& items, const Labels& bins, const Matrix* depth);

}  // namespace magloom
