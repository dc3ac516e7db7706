#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "library.hpp"
#include "magloom/artifacts/mate_pairs.hpp"
#include "magloom/io/spool.hpp"
#include "placement.hpp"

namespace magloom::depth {

struct Link {
    std::array<std::uint32_t, 2> contigs;  ///< The lower number first.
    std::uint32_t fragments;               ///< Pairs or long reads that run off an end of each.

    bool operator==(const Link&) const = default;
};

/// Adds the counts of `more` to `links`. Both are sorted by their contigs, which are distinct.
void add_links(std::vector<Link>& links, std::span<const Link> more);

/// Collects, in any order, the placements by which one fragment of DNA may join two contigs.
class Bridges {
public:
    Bridges(std::span<const std::uint32_t> contig_lengths, const SpoolRoom& room)
        : lengths_(contig_lengths), pieces_(kBucketCount, room) {}

    /// For a read whose mate lies on another contig. `fragment` is a hash that the two share.
    void add_mate(std::uint64_t fragment, const Placement& placement) {
        pieces_.add(fragment % kBucketCount, {fragment, placement});
    }
    /// For any part of an unpaired read. It is kept only if the read goes on past an end of the contig.
    void add_part(std::uint64_t fragment, const Placement& placement) {
        if (enters(placement) || leaves(placement)) pieces_.add(fragment % kBucketCount, {fragment, placement});
    }

    /// Sorted by their contigs.
    std::vector<Link> links(const Inserts& inserts, const DivergenceLimits& limits) const;
    /// All pairs, wherever their mates lie on the two contigs. Their library is 0.
    std::vector<MatePair> mate_pairs() const;

private:
    static constexpr std::size_t kBucketCount = 256;
    struct Piece {
        std::uint64_t fragment;
        Placement placement;
    };

    bool enters(const Placement& placement) const;
    bool leaves(const Placement& placement) const;
    bool spans_gap(const Placement& first, const Placement& second, const Inserts& inserts) const;
    /// Calls collect(placements, results) for each fragment with several placements.
    template <class Result, class Collect>
    std::vector<Result> for_each_fragment(Collect collect) const;

    std::span<const std::uint32_t> lengths_;
    Spool<Piece> pieces_;
};

}  // namespace magloom::depth
