#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "magloom/artifact.hpp"

namespace magloom {

/// A read pair whose mates lie on two different contigs.
struct MatePair {
    std::array<std::uint32_t, 2> contigs;    ///< The lower number first.
    std::array<std::uint32_t, 2> positions;  ///< Of each mate's first sequenced base.
    std::uint32_t library;                   ///< An index into MatePairs::insert_sizes.
    std::uint16_t divergence;                ///< Edits in a thousand aligned bases, of the worse mate.
    std::uint16_t quality;                   ///< Mapping quality, of the worse mate.
};

/// The evidence from which a linker makes a graph. Pairs within one contig are not kept.
struct MatePairs {
    static constexpr std::string_view type_id = "magloom.mate-pairs/1";

    std::uint64_t contig_count = 0;
    /// The median of each library, measured on its pairs within contigs. 0 if it has none.
    std::vector<std::uint32_t> insert_sizes;
    std::vector<MatePair> pairs;

    void serialize(Archive& archive) { archive(contig_count, insert_sizes, pairs); }
};

}  // namespace magloom
