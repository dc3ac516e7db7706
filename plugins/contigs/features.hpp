#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "magloom/artifacts/labels.hpp"
#include "magloom/pooling.hpp"

namespace magloom::contigs {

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

/// Where contigs, or the centres of groups, lie by each kind of evidence. A view of which nothing is known is empty.
using Views = std::array<View, kViewCount>;

/// In a view, a contig's variance about its genome's centre is `scale * counting + floor`.
struct Noise {
    std::vector<float> counting;  ///< kUnknown for a contig without a point.
    float scale = 0;
    float floor = 0;
    float min_floor = 0;
};

/// All that the binner knows of single contigs.
struct Features {
    std::span<const std::uint32_t> lengths;
    Views views = {};
    std::array<Noise, kViewCount> noises = {};
    /// Log density of each contig under a genome that has not been seen.
    std::array<std::vector<float>, kViewCount> backgrounds = {};

    std::size_t size() const { return lengths.size(); }
    bool is_anchor(std::size_t contig) const {
        return lengths[contig] >= kAnchorLength && views[kComposition].knows(contig);
    }
    std::uint64_t bases(std::span<const std::uint32_t> contigs) const;
    /// The anchors of each group.
    std::vector<Members> anchors(const Grouping& grouping) const;

    /// Sets a view, with the weights that follow from its noise.
    void set(ViewKind kind, View view, Noise noise);
    /// Call it after a change to the view's noise.
    void weigh(ViewKind kind);
};

}  // namespace magloom::contigs
