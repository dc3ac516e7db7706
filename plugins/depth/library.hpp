#pragma once

#include <algorithm>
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

/// Learns a sample's error rate and insert size from all of its reads, in fixed memory.
class LibraryProfile {
public:
    void add_read(const Placement& placement) {
        bases_by_divergence_[placement.divergence] += placement.length();
        ++reads_;
    }
    /// For a pair on opposite strands of one contig.
    void add_insert(std::uint32_t size, bool face_inward) {
        if (size < kInsertLimit) ++inserts_[face_inward][size];
    }

    std::uint64_t reads() const { return reads_; }
    std::uint32_t median_divergence() const;
    /// Reads further than this from their contig are taken to come from another genome.
    std::uint32_t max_divergence() const;
    /// Aligned bases of the reads within this divergence.
    std::uint64_t bases_within(std::uint32_t divergence) const;
    Inserts inserts() const;

private:
    using Histogram = std::vector<std::uint64_t>;
    static constexpr std::uint32_t kInsertLimit = 30'000;

    Histogram bases_by_divergence_ = Histogram(kMaxDivergence + 1);
    std::array<Histogram, 2> inserts_ = {Histogram(kInsertLimit), Histogram(kInsertLimit)};
    std::uint64_t reads_ = 0;
};

}  // namespace magloom::depth
