#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "placement.hpp"

namespace magloom::depth {

/// How the mates of a library lie.
struct Inserts {
    std::uint32_t median = 0;  ///< 0 if no pair lay within a contig.
    std::uint32_t longest = 1000;
    bool face_inward = true;  ///< Mate-pair libraries face outward.
};

struct FilterSummary {
    double median_identity = 0;
    double min_identity = 0;
    double kept_share = 0;  ///< Of the placed bases.
};

/// Learns a sample's error rate and insert size from all of its reads, in fixed memory.
class LibraryProfile {
public:
    void add_read(const Placement& placement) {
        bases_by_divergence_[placement.is_long_read()][placement.divergence] += placement.length();
    }
    /// For a pair on opposite strands of one contig.
    void add_insert(std::uint32_t size, bool face_inward) {
        if (size < kInsertLimit) ++inserts_[face_inward][size];
    }

    /// Reads that diverge further from their contig are taken to come from another genome.
    DivergenceLimits limits() const;
    /// For the kind of read, short or long, that has more of the bases.
    FilterSummary summarise(const DivergenceLimits& limits) const;
    Inserts inserts() const;

private:
    using Histogram = std::vector<std::uint64_t>;
    static constexpr std::uint32_t kInsertLimit = 30'000;

    std::array<Histogram, 2> bases_by_divergence_ = {Histogram(kMaxDivergence + 1), Histogram(kMaxDivergence + 1)};
    std::array<Histogram, 2> inserts_ = {Histogram(kInsertLimit), Histogram(kInsertLimit)};
};

}  // namespace magloom::depth
