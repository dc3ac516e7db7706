#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bridges.hpp"
#include "coverage.hpp"
#include "library.hpp"
#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::depth {

struct TallySettings {
    SpoolRoom room;
    std::optional<double> min_identity = {};  ///< By default it follows each sample's error rate.
    // What is wanted. The rest is left empty.
    bool means = true;
    bool variances = true;
    bool links = true;
    bool pairs = true;
};

/// All that one pass over a sample keeps. Alignments and sketches both feed it.
struct SampleTally {
    SampleTally(const Items& contigs, const TallySettings& settings);

    LibraryProfile profile;
    std::optional<Coverage> coverage;
    std::optional<Bridges> bridges;
    std::uint64_t reads = 0;
    std::uint64_t placed_reads = 0;
    /// Contigs that the reads were not aligned to, and whose depth is therefore unknown.
    std::vector<std::uint32_t> absent_contigs;
};

struct SampleSummary {
    std::string name;
    std::uint64_t reads = 0;
    double placed_share = 0;
    FilterSummary filter;
    std::uint32_t insert_size = 0;
};

/// The matrices have a row for each contig and a column for each sample.
struct Measurements {
    Matrix means;
    Matrix variances;
    Graph links;
    MatePairs pairs;
    std::vector<SampleSummary> samples;
};

/// Calls fill(sample, tally) for all samples in parallel, and keeps only the results of each.
Measurements measure_samples(const Items& contigs, const std::vector<std::string>& names, const TallySettings& settings,
                             const std::function<void(std::size_t sample, SampleTally&)>& fill);

/// Makes a row that lacks any value lack all, which is how a Matrix says that an item has none.
void blank_incomplete_rows(Matrix& matrix);

}  // namespace magloom::depth
