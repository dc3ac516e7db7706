#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace magloom::evaluate {

/// A sequence of known origin.
struct Placement {
    std::int32_t bin;  ///< Negative if it is unbinned.
    std::int32_t genome;
    std::uint32_t length;  ///< 0 if it is unknown.
};

/// All in percent. Unbinned sequences lower only `recall` and `binned`.
struct Metrics {
    double precision = 0;
    double recall = 0;
    double f1 = 0;
    double ari = 0;
    double binned = 0;
};

/// A bin against the genome that it holds most of: by bases where lengths are known, else by sequences.
struct BinScore {
    std::int32_t bin;
    std::int32_t genome;
    std::uint64_t sequences;
    std::uint64_t bases;
    double purity;        ///< Percent of the bin that is of the genome.
    double completeness;  ///< Percent of the genome that is in the bin.
};

struct Scores {
    Metrics by_sequence;
    std::optional<Metrics> by_base;  ///< Empty unless every length is known.
    std::vector<BinScore> bins;      ///< Those with a sequence of known origin, largest first.
    std::size_t genomes = 0;
    std::size_t recovered = 0;  ///< Genomes with a bin that is at least 90% complete and 95% pure.
};

Scores score(std::span<const Placement> placements);

}  // namespace magloom::evaluate
