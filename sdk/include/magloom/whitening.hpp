#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/matrix.hpp"

namespace magloom {

/// A linear map under which a row of precision p scatters about its group's mean by 1/p along every axis, so that plain
/// distances are Mahalanobis distances. The axes along which rows differ most come first.
struct Whitening {
    std::vector<float> centre;
    Matrix axes;                   ///< A row for each.
    std::vector<float> variances;  ///< Of all rows along each axis, weighted by precision.

    /// Missing rows stay missing.
    Matrix apply(const Matrix& rows) const;
};

struct WhiteningOptions {
    std::size_t dimensions;  ///< At most so many axes are kept.
    /// The variance to expect of a column within a group, at precision 1. It decides when groups are few or small.
    double prior_variance;
};

/// Learns the map from grouped rows. Rows in no group (Labels::kNone) help only to choose the axes, and rows of
/// precision 0, which may be missing, do nothing. Time is rows x columns^2.
Whitening learn_whitening(const Matrix& rows, std::span<const float> precisions, std::span<const std::int32_t> groups,
                          const WhiteningOptions& options);

}  // namespace magloom
