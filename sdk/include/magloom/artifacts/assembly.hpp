#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifact.hpp"
#include "magloom/artifacts/graph.hpp"
#include "magloom/string_table.hpp"

namespace magloom {

/// One strand of a segment of an assembly graph.
struct Strand {
    std::uint32_t code = 0;  ///< Twice the segment, plus one for the reverse strand: an index into tables of strands.

    static constexpr Strand of(std::uint32_t segment, bool reverse) { return {2 * segment + (reverse ? 1U : 0U)}; }
    constexpr std::uint32_t segment() const { return code / 2; }
    constexpr bool reverse() const { return code % 2 != 0; }
    constexpr Strand flipped() const { return {code ^ 1}; }
    auto operator<=>(const Strand&) const = default;
};

/// The end of `from` is followed by the start of `to`. It equally joins to.flipped() to from.flipped().
struct Link {
    Strand from;
    Strand to;

    auto operator<=>(const Link&) const = default;
};

/// What the assembler knew of the contigs, which are the items: its graph, their paths through it, and their coverage.
/// Where contigs are the graph's own nodes, as with MEGAHIT, each path is one segment.
struct Assembly {
    static constexpr std::string_view type_id = "magloom.assembly/1";

    // A row for each segment. There are none when there is no graph.
    StringTable segment_names;
    std::vector<std::uint32_t> segment_lengths;  ///< With the overlaps; 0 if not stated.
    std::vector<float> segment_coverage;         ///< NaN if not stated.

    /// Overlaps and scaffolding jumps, sorted, each in one direction only. A segment may be linked to itself.
    std::vector<Link> links;

    // A row for each contig.
    std::vector<std::uint64_t> path_offsets = {0};
    std::vector<Strand> path_steps;
    std::vector<std::uint8_t> circular;
    std::vector<float> coverage;  ///< In the assembler's own unit, often k-mers rather than reads; NaN if not stated.

    bool has_graph() const { return !segment_names.empty(); }
    std::size_t segment_count() const { return segment_names.size(); }
    std::size_t contig_count() const { return path_offsets.size() - 1; }
    /// Empty for a contig that is not in the graph. A segment may recur, and be shared with other contigs. Steps on
    /// either side of a scaffolding gap need not be linked.
    std::span<const Strand> path(std::size_t contig) const {
        return {path_steps.data() + path_offsets[contig], path_offsets[contig + 1] - path_offsets[contig]};
    }
    /// Joins each contig to the segments on its path. The contigs are the first vertices, and the segments follow.
    Graph contigs_and_segments() const;

    void serialize(Archive& archive) {
        archive(segment_names, segment_lengths, segment_coverage, links, path_offsets, path_steps, circular, coverage);
    }
};

}  // namespace magloom
