#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/matrix.hpp"

namespace magloom::genomes {

/// Where pieces of sequence lie in one space, and how surely. A weight is the inverse of the variance of each column.
struct View {
    Matrix means;
    std::vector<float> weights;

    View pool(std::span<const std::int32_t> groups) const;
    void absorb(std::size_t kept, std::size_t absorbed);
};

/// What is known of items, or of clusters of them.
struct Profiles {
    std::vector<float> sizes;  ///< In bases.
    View composition;          ///< Whitened.
    View depth;                ///< The logarithm of the total, then the share of each sample. It may have no columns.

    std::size_t size() const { return sizes.size(); }
    /// Shorter rows say too little to found a cluster: about 12 kb, or less where there is little else.
    float founding_size() const;
    /// A profile for each group. Rows in no group are left out.
    Profiles pool(std::span<const std::int32_t> groups) const;
    Profiles select(Rows rows) const;
    /// Pools the second row into the first.
    void absorb(std::size_t kept, std::size_t absorbed);
};

float squared_distance(std::span<const float> first, std::span<const float> second);

/// How far the point lies from `from` along the line toward `to`, squared. `gap` is the squared length of that line.
float squared_offset_along(std::span<const float> point, std::span<const float> from, std::span<const float> to,
                           float gap);

/// However much of a genome is pooled, its parts still differ by these variances: chromosomes and the two halves of one
/// differ in composition, and a growing cell holds more copies of its origin than of its terminus.
inline constexpr float kCompositionFloor = 1 / 2e6F;
inline constexpr float kDepthFloor = 0.1F * 0.1F;

/// The log likelihood of a difference in depth, relative to none. Repeats and plasmids make the tails heavy.
float depth_agreement(float squared_distance, float variance, std::size_t columns);

}  // namespace magloom::genomes
