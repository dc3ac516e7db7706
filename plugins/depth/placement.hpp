#pragma once

#include <array>
#include <cstdint>

namespace magloom::depth {

/// Divergence is counted in edits per thousand aligned bases.
inline constexpr std::uint32_t kMaxDivergence = 1000;

/// The most that a short read, and a long one, may diverge and still count. One sample may hold both kinds.
using DivergenceLimits = std::array<std::uint32_t, 2>;
inline constexpr std::uint32_t kLongestShortRead = 500;

enum class Mate : std::uint8_t { none, first, second };

/// A stretch of a read on a stretch of a contig, as found by an aligner or from a sketch.
struct Placement {
    std::uint32_t contig = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// Bases of the read, as it was sequenced, before and after the stretch.
    std::uint32_t bases_before = 0;
    std::uint32_t bases_after = 0;
    std::uint16_t divergence = 0;
    std::uint8_t quality = 0;  ///< SAM's mapping quality.
    bool reverse = false;
    Mate mate = Mate::none;

    std::uint32_t length() const { return end - begin; }
    bool is_long_read() const { return bases_before + length() + bases_after > kLongestShortRead; }
    /// Bases of the contig that the read would run into if it went on, and those behind its start.
    std::uint32_t room_ahead(std::uint32_t contig_length) const { return reverse ? begin : contig_length - end; }
    std::uint32_t room_behind(std::uint32_t contig_length) const { return reverse ? contig_length - end : begin; }
};

}  // namespace magloom::depth
