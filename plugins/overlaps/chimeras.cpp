#include "chimeras.hpp"

#include <algorithm>

#include "identity.hpp"
#include "magloom/parallel.hpp"

namespace magloom::overlaps {
namespace {

/// Matches this near the end of a range may lie on either side of it.
constexpr int kSlackCells = 1;

/// How overlaps cover the cells of all reads, each at its place in the layout. Blocks share no word of it.
class Coverage {
public:
    explicit Coverage(const Layout& layout)
        : layout_(layout), spanned_(layout.cell_count() / 64 + 1), stops_(spanned_) {}

    /// `stop` is the cell at which the matches end although the reads go on, or negative.
    void add(std::uint32_t rank, CellRange range, int stop) {
        const std::uint64_t first_cell = layout_.first_cell(rank);
        const std::uint64_t end = first_cell + range.last;
        for (std::uint64_t cell = first_cell + range.first + kSlackCells; cell + kSlackCells < end;
             cell = (cell | 63) + 1) {
            const std::uint64_t count = std::min<std::uint64_t>(end - kSlackCells - cell, 64);
            spanned_[cell / 64] |= ~std::uint64_t{0} >> (64 - count) << (cell % 64);
        }
        if (stop >= 0) stops_[(first_cell + stop) / 64] |= std::uint64_t{1} << ((first_cell + stop) % 64);
    }

    /// The read's longest part between joints. A joint is a gap that no overlap spans, with overlaps on both sides,
    /// at which one of them breaks off. A gap without a break is only a want of depth.
    CellRange longest_part(std::uint32_t rank, int cells) const {
        const std::uint64_t first_cell = layout_.first_cell(rank);
        CellRange longest{0, 0};
        int part_begin = 0;
        const auto close_part = [&](int end) {
            if (end - part_begin > longest.last - longest.first) {
                longest = {static_cast<std::uint16_t>(part_begin), static_cast<std::uint16_t>(end)};
            }
            part_begin = end;
        };
        int last_spanned = -1;
        int stop = -1;
        for (int cell = 0; cell < cells; ++cell) {
            if (!has(spanned_, first_cell + cell)) {
                if (has(stops_, first_cell + cell)) stop = cell;
                continue;
            }
            if (last_spanned >= 0 && stop > last_spanned) close_part(stop);
            last_spanned = cell;
        }
        close_part(cells);
        return longest;
    }

private:
    static bool has(const std::vector<std::uint64_t>& bits, std::uint64_t cell) {
        return (bits[cell / 64] >> (cell % 64) & 1) != 0;
    }

    const Layout& layout_;
    std::vector<std::uint64_t> spanned_;
    std::vector<std::uint64_t> stops_;
};

}  // namespace

std::vector<CellRange> find_trusted_parts(const Candidates& candidates, const Ends& ends, const Layout& layout) {
    Coverage coverage(layout);
    ends.for_each([&](const End& end) {
        if (end.overlap.identical < kUnlikely) return;
        const int stop = end.overhang_follows() ? end.range().last : end.range().first;
        coverage.add(end.rank(), end.range(), end.overlap.unbroken < kLikely ? stop : -1);
    });
    std::vector<CellRange> parts(candidates.used_cells.size());
    parallel_chunks(parts.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t rank = begin; rank < end; ++rank)
            parts[rank] = coverage.longest_part(rank, candidates.used_cells[rank]);
    });
    return parts;
}

}  // namespace magloom::overlaps
