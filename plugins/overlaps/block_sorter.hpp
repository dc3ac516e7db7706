#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "matches.hpp"

namespace magloom::overlaps {

/// Sorts a block's matches by query, reusing its buffers.
class BlockSorter {
public:
    /// It holds a block unsorted and sorted.
    static constexpr unsigned kCopies = 2;

    void load(const Layout& layout, WordSpool& spool, std::size_t block) {
        const std::uint32_t first_rank = layout.first_rank(block);
        const std::uint32_t end_rank = layout.first_rank(block + 1);
        const std::uint64_t first_cell = block << layout.block_bits();
        query_at_.clear();
        for (std::uint32_t rank = first_rank; rank < end_rank; ++rank) {
            query_at_.resize(layout.first_cell(rank + 1) - first_cell, rank - first_rank);
        }
        const auto matches = spool.take(block, unsorted_);
        starts_.assign(end_rank - first_rank + 2, 0);
        for (const std::uint64_t bits : matches) ++starts_[query_at_[Match{bits}.cell()] + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        sorted_.resize(unsorted_.size());
        for (const std::uint64_t bits : matches) sorted_[starts_[query_at_[Match{bits}.cell()] + 1]++] = bits;
    }

    /// `query` counts from the block's first.
    std::span<std::uint64_t> matches_of(std::size_t query) {
        return std::span(sorted_).subspan(starts_[query], starts_[query + 1] - starts_[query]);
    }

private:
    std::vector<std::uint32_t> query_at_;
    std::vector<std::uint64_t> unsorted_;
    std::vector<std::uint64_t> sorted_;
    std::vector<std::size_t> starts_;
};

}  // namespace magloom::overlaps
