#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "layout.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/context.hpp"
#include "magloom/io/spool.hpp"
#include "magloom/large_array.hpp"
#include "sketch.hpp"

namespace magloom::overlaps {

/// Seeds and matches are each packed into one word.
using WordSpool = Spool<std::uint64_t>;

/// Calls visit(bucket) for each bucket, on as many threads as can each hold `copies` of the largest in a quarter of the
/// memory. Buckets grow with the input, to hundreds of megabytes at 100 Gbp.
void for_each_bucket(const WordSpool& spool, unsigned copies, std::uint64_t memory_limit,
                     const std::function<void(std::size_t bucket)>& visit);

/// A seed of a query read, found again in a better read. The best read that has a shared seed matches itself.
/// The bits are [target cell: 34][reverse: 1][last: 1][first: 1][copies: 6][query cell within its block: 21], so that
/// sorting a read's matches lines them up by target.
struct Match {
    static constexpr unsigned kCopiesShift = Layout::kMostBlockBits;
    static constexpr std::uint64_t kFirst = std::uint64_t{1} << (kCopiesShift + 6);
    static constexpr std::uint64_t kLast = kFirst << 1;
    static constexpr unsigned kReverseShift = kCopiesShift + 8;

    /// Counts are exact up to 16, and go on in steps of an eighth.
    static std::uint64_t encode_copies(std::size_t copies) {
        const std::size_t code = copies < 16 ? copies : std::lround(6 * std::log2(copies)) - 8;
        return std::min<std::size_t>(code, 63) << kCopiesShift;
    }
    /// In how many other places the seed occurs.
    float copies() const { return kCopies[bits >> kCopiesShift & 63]; }

    std::uint32_t cell() const { return bits & ((1U << kCopiesShift) - 1); }
    std::uint64_t target() const { return bits >> (kReverseShift + 1); }
    bool reverse() const { return (bits >> kReverseShift & 1) != 0; }
    /// The seed's first match: there is one for every shared seed.
    bool first() const { return (bits & kFirst) != 0; }
    /// The seed has used up its partners.
    bool last() const { return (bits & kLast) != 0; }

    std::uint64_t bits;

private:
    static const std::array<float, 64> kCopies;
};

struct Matches {
    std::unique_ptr<WordSpool> by_block;  ///< A bucket for each block of the layout.
    LargeArray<std::uint8_t> seeds_in_cell;
    std::vector<std::uint16_t> used_cells;  ///< For each rank, the cells that the collapsed read fills.
};

/// Sketches all reads, and finds the seeds that they share by sorting. Memory is only ever streamed through.
Matches find_matches(const Reads& reads, const Layout& layout, const SketchPlan& plan, Context& context);

}  // namespace magloom::overlaps
