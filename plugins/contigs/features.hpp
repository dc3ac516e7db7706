#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::contigs {

using Members = std::vector<std::uint32_t>;
/// Each contig's group, or kNone.
using Grouping = std::vector<std::int32_t>;
inline constexpr std::int32_t kNone = Labels::kNone;
inline constexpr float kUnknown = std::numeric_limits<float>::infinity();

/// Shorter contigs are placed in genomes, but are too noisy to help describe one.
inline constexpr std::uint32_t kAnchorLength = 1000;

/// Classes of length, each twice the last. Short contigs come mostly from genomes that assembled badly.
inline constexpr std::size_t kLengthClasses = 10;
constexpr std::size_t length_class(std::uint32_t length) {
    return std::min<std::size_t>(std::bit_width(length / 125), kLengthClasses - 1);
}

enum ViewKind : std::size_t { kComposition, kAbundance, kProfile, kViewCount };

/// One kind of evidence. Each contig is a point that scatters around its genome's centre by Student's t, with a
/// variance of `noise_scale * noise + floor` in every direction. A view of which nothing is known has no columns.
struct View {
    Matrix points;
    std::vector<float> noise;  ///< Counting noise, up to a factor. kUnknown for a contig without a point.
    float dimensions = 0;      ///< Those that the points span.
    float tail = 0;            ///< Degrees of freedom of the t.
    float noise_scale = 0;
    float floor = 0;
    float min_floor = 0;
    float drift = 0;  ///< Variance between large parts of one genome, which no amount of pooling removes.
    /// Whether short contigs lie elsewhere than long ones, even for a genome that has not been seen.
    bool depends_on_length = false;
    /// Log density of each contig under a genome that has not been seen.
    std::vector<float> background;

    float variance(std::size_t contig) const { return noise_scale * noise[contig] + floor; }
    bool knows(std::size_t contig) const { return !noise.empty() && noise[contig] != kUnknown; }

    /// Many dimensions are never independent, so their evidence is discounted.
    float weight() const { return dimensions > 16 ? std::sqrt(16 / dimensions) : 1; }
    /// Up to a constant, at this squared distance from the centre.
    float log_density(float distance, float variance) const {
        return -0.5F * (dimensions * std::log(variance) + (dimensions + tail) * std::log(tail + distance / variance));
    }
    /// The say that a point this far out has in its centre, from 0 to 1.
    float influence(float distance, float variance) const {
        return std::min(1.0F, (dimensions + tail) / (tail + distance / variance));
    }
};

/// All that the binner knows of single contigs.
struct Features {
    std::span<const std::uint32_t> lengths;
    std::array<View, kViewCount> views;

    std::size_t size() const { return lengths.size(); }
    bool is_anchor(std::size_t contig) const {
        return lengths[contig] >= kAnchorLength && views[kComposition].knows(contig);
    }
    std::uint64_t bases(std::span<const std::uint32_t> contigs) const;
    /// The anchors of each group.
    std::vector<Members> anchors(const Grouping& grouping) const;
};

float squared_distance(std::span<const float> first, std::span<const float> second);

/// Fills in `background`, from the spread of the anchors, or of the contigs in each class of length.
void learn_background(const Features& features, View& view);

}  // namespace magloom::contigs
