#pragma once

#include <cstdint>
#include <vector>

#include "magloom/artifacts/items.hpp"

namespace magloom::overlaps {

/// Positions are kept to the nearest cell of this many collapsed bases.
inline constexpr std::uint32_t kCellBases = 32;
/// Only so much of a read is compared: about 2.8 Mb before collapsing.
inline constexpr std::uint32_t kMostCells = UINT16_MAX;

/// All reads laid end to end, the longest and most accurate first. One number then names a read, its rank and a place
/// in it. The line is cut into blocks of equal size, which no read straddles, to be worked on one at a time.
class Layout {
public:
    static constexpr unsigned kMostBlockBits = 21;

    explicit Layout(const Items& items);

    std::uint32_t item(std::uint32_t rank) const { return items_[rank]; }
    std::uint32_t rank(std::uint32_t item) const { return ranks_[item]; }
    std::uint64_t first_cell(std::uint32_t rank) const { return first_cells_[rank]; }
    std::uint64_t cell_count() const { return first_cells_.back(); }

    /// The read that holds the cell.
    std::uint32_t rank_at(std::uint64_t cell) const {
        std::uint32_t rank = signposts_[cell >> kSignpostBits];
        while (first_cells_[rank + 1] <= cell) ++rank;
        return rank;
    }

    /// A block has 2^block_bits() cells.
    unsigned block_bits() const { return block_bits_; }
    std::size_t block_count() const { return block_ranks_.size() - 1; }
    /// The block's first read. The number of blocks gives the number of reads.
    std::uint32_t first_rank(std::size_t block) const { return block_ranks_[block]; }

private:
    static constexpr unsigned kSignpostBits = 7;

    std::vector<std::uint32_t> items_;
    std::vector<std::uint32_t> ranks_;
    std::vector<std::uint64_t> first_cells_;
    std::vector<std::uint32_t> signposts_;
    std::vector<std::uint32_t> block_ranks_;
    unsigned block_bits_;
};

/// The error rate that a read's qualities claim, or NaN. PacBio writes quality zero to mean that it has none.
float claimed_error_rate(const Items& items, std::size_t item);

}  // namespace magloom::overlaps
