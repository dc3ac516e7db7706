#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "magloom/io/spool.hpp"
#include "placement.hpp"

namespace magloom::depth {

/// Reads align poorly over a contig's ends, so this many bases at each are left out, as in MetaBAT's tables.
inline constexpr std::uint32_t kEdgeBases = 75;

/// Of the depth along each contig.
struct Moments {
    std::vector<float> means;
    std::vector<float> variances;
};

/// Piles up the stretches that one sample's reads cover, in any order.
/// Each keeps its read's divergence, so the identity filter can be chosen after all reads have been seen.
class Coverage {
public:
    Coverage(std::span<const std::uint32_t> contig_lengths, const SpoolRoom& room);

    /// Covers [begin, end), which lies within the read's placement.
    void add(const Placement& read, std::uint32_t begin, std::uint32_t end) {
        const auto read_kind = static_cast<std::uint16_t>(2 * read.divergence + (read.is_long_read() ? 1 : 0));
        const std::uint64_t last = starts_[read.contig] + end;
        for (std::uint64_t at = starts_[read.contig] + begin; at < last;) {
            const auto offset = static_cast<std::uint32_t>(at % kTileBases);
            const auto length =
                static_cast<std::uint16_t>(std::min<std::uint64_t>({last - at, kTileBases - offset, UINT16_MAX}));
            tiles_.add(at / kTileBases, {offset, length, read_kind});
            at += length;
        }
    }

    Moments moments(const DivergenceLimits& limits) const;

private:
    /// The contigs are laid end to end and cut into tiles, whose counters fit a core's cache.
    static constexpr std::uint32_t kTileBases = 1 << 17;
    /// No bit fields: storing them would first wait for the memory that they go to.
    struct Span {
        std::uint32_t offset;
        std::uint16_t length;
        std::uint16_t read_kind;  ///< Twice the read's divergence, plus 1 for a long read.
    };

    std::vector<std::uint64_t> starts_;
    Spool<Span> tiles_;
};

}  // namespace magloom::depth
