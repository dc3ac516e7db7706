#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/labels.hpp"
#include "profiles.hpp"

namespace magloom::genomes {

/// Turns composition and depth into profiles whose variances fit the sample.
class Metric {
public:
    /// `composition` holds k-mer frequencies, and must outlive the metric.
    /// `depth` has a column for each sample, and may have none.
    Metric(std::span<const std::uint32_t> lengths, const Matrix& composition, const Matrix& depth);

    /// Learns how items scatter within the groups, which should be pure but need not be complete.
    void learn(Labels groups);

    const Profiles& items() const { return items_; }
    /// The items, with less weight on those that lay far from their groups, such as islands and repeats.
    const Profiles& typical_items() const { return typical_items_; }
    /// The variance of all items along each axis of composition.
    std::span<const float> spread() const { return spread_; }

private:
    void weigh_depth();
    void learn_composition(const Labels& groups);
    void learn_depth(const Labels& groups);

    const Matrix* frequencies_;
    Profiles items_;
    Profiles typical_items_;
    std::vector<float> spread_;
    /// Depth is as uncertain as if it were a count of reads of this length.
    float sampling_length_ = 10'000;
};

}  // namespace magloom::genomes
