#include "chain.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "block_sorter.hpp"
#include "magloom/parallel.hpp"

namespace magloom::overlaps {
namespace {

constexpr std::size_t kMostOverlaps = 10;
/// Seeds in neighbouring cells may be one chance match.
constexpr int kFewestCellsApart = 2;
/// An overlap is in view if this share of its span is not hidden.
constexpr float kFullView = 0.92F;
/// A match with no other within so many cells is not worth finding the target of.
constexpr std::uint64_t kLongestStep = 1024;

/// A match, in cells from the starts of both reads. A reversed target's cells count from its far end.
struct Point {
    int query;
    int target;
    float copies;

    int diagonal() const { return target - query; }
};

std::pair<float, std::uint32_t> sparseness_key(const Overlap& overlap) {
    return {overlap.in_view && !overlap.two_spots
                ? static_cast<float>(overlap.matches) / (overlap.trials - overlap.overhang)
                : 1,
            overlap.target};
}

/// Finds the overlaps of one query after another, reusing its buffers.
class Chainer {
public:
    /// Takes the query's matches in any order.
    void load(const Layout& layout, const Matches& all, std::uint32_t query, std::span<std::uint64_t> matches) {
        layout_ = &layout;
        used_cells_ = all.used_cells;
        query_ = query;
        const std::uint64_t first_cell = layout.first_cell(query);
        offset_ = first_cell % (std::uint64_t{1} << layout.block_bits());
        const auto seeds = all.seeds_in_cell.span().subspan(first_cell, used_cells_[query]);
        seeds_before_.assign(seeds.size() + 1, 0);
        std::inclusive_scan(seeds.begin(), seeds.end(), seeds_before_.begin() + 1, std::plus(), 0);

        sort_(matches.data(), matches.size(), hwy::SortAscending());
        matches_ = matches;
        shared_before_.assign(seeds.size() + 1, 0);
        for (const std::uint64_t bits : matches)
            shared_before_[Match{bits}.cell() - offset_ + 1] += Match{bits}.first() ? 1 : 0;
        std::partial_sum(shared_before_.begin(), shared_before_.end(), shared_before_.begin());
        hidden_.assign(seeds.size(), 0);
        hidden_cells_.clear();
    }

    /// Appends the loaded query's strongest overlaps.
    void chain(std::vector<Overlap>& overlaps) {
        found_.clear();
        for (auto next = matches_.begin(), end = next; next != matches_.end(); next = end) {
            const std::uint64_t cell = Match{*next}.target();
            end = next + 1;
            if (end != matches_.end() && Match{*end}.target() - cell < kLongestStep) {
                const std::uint32_t target = layout_->rank_at(cell);
                if (target == query_) break;
                const std::uint64_t target_end = layout_->first_cell(target + 1);
                while (end != matches_.end() && Match{*end}.target() < target_end) ++end;
                if (end - next > 1) chain_with(target, {next, end});
            }
            for (const std::uint64_t bits : std::span(next, end)) {
                if (Match{bits}.last()) hide(Match{bits}.cell() - offset_);
            }
        }
        const auto kept = found_.begin() + static_cast<std::ptrdiff_t>(std::min(found_.size(), kMostOverlaps));
        std::ranges::partial_sort(found_, kept, std::less(),
                                  [](const Overlap& overlap) { return std::pair(-overlap.matches, overlap.target); });
        overlaps.insert(overlaps.end(), found_.begin(), kept);
        // The sparsest of the rest is the likeliest to be with a relative.
        const auto sparsest = std::min_element(kept, found_.end(), [](const Overlap& first, const Overlap& second) {
            return sparseness_key(first) < sparseness_key(second);
        });
        if (sparsest != found_.end() && sparsest->in_view) overlaps.push_back(*sparsest);
    }

private:
    /// The cell's partners are used up, so it says nothing about the targets that follow.
    void hide(std::uint32_t cell) {
        if (hidden_[cell] == 0) hidden_cells_.push_back(cell);
        hidden_[cell] = 1;
    }

    void chain_with(std::uint32_t target, std::span<const std::uint64_t> matches) {
        const auto reversed = std::ranges::count_if(matches, [](auto bits) { return Match{bits}.reverse(); });
        const bool reverse = 2 * reversed > std::ssize(matches);
        const std::uint64_t first_cell = layout_->first_cell(target);
        points_.clear();
        for (const std::uint64_t bits : matches) {
            const Match match{bits};
            const auto cell = static_cast<int>(match.cell() - offset_);
            if (match.reverse() != reverse || hidden_[cell] != 0) continue;
            const auto place = static_cast<int>(match.target() - first_cell);
            points_.push_back({cell, reverse ? used_cells_[target] - 1 - place : place, match.copies()});
        }
        if (points_.size() < 2) return;
        if (reverse) std::ranges::reverse(points_);
        keep_main_diagonal();
        if (points_.back().query - points_.front().query >= kFewestCellsApart && !matches_only_errors())
            found_.push_back(measure(target, reverse));
    }

    /// Indels make a diagonal wander, the more the farther it runs.
    void keep_main_diagonal() {
        const auto strays_from = [](Point centre) {
            return [centre](Point point) {
                return std::abs(point.diagonal() - centre.diagonal()) > 3 + std::abs(point.query - centre.query) / 16;
            };
        };
        if (std::ranges::none_of(points_, strays_from(points_[points_.size() / 2]))) return;
        by_diagonal_ = points_;
        const auto median = by_diagonal_.begin() + std::ssize(by_diagonal_) / 2;
        std::ranges::nth_element(by_diagonal_, median, std::less(),
                                 [](Point point) { return std::pair(point.diagonal(), point.query); });
        std::erase_if(points_, strays_from(*median));
    }

    /// The seeds in a range of cells that could have matched. Hiding strikes only shared seeds, and so only correct
    /// ones: the others must be thinned by as much.
    float visible_seeds(int begin, int end) const {
        const int shared = shared_before_[end] - shared_before_[begin];
        int visible = shared;
        for (const int cell : hidden_cells_) {
            if (cell >= begin && cell < end) visible -= shared_before_[cell + 1] - shared_before_[cell];
        }
        const auto seeds = static_cast<float>(seeds_before_[end] - seeds_before_[begin]);
        return visible == shared ? seeds : seeds * static_cast<float>(visible) / static_cast<float>(shared);
    }

    /// An overlap's uniqueness and copies. In a deep genome the odd match is an error that two reads share, and seems
    /// unique, so the lowest count is raised to the next.
    std::pair<float, float> weigh_copies() const {
        float lowest = INFINITY;
        float second_lowest = INFINITY;
        float inverses = 0;
        for (const Point& point : points_) {
            second_lowest = std::min(second_lowest, std::max(lowest, point.copies));
            lowest = std::min(lowest, point.copies);
            inverses += 1 / point.copies;
        }
        const auto count = static_cast<float>(points_.size());
        const float uniqueness = (inverses - 1 / lowest + 1 / second_lowest) / count;
        // The harmonic mean shrugs off repeats, and so says where to cap them.
        const float cap = 2 / uniqueness + 1;
        float copies = 0;
        for (const Point& point : points_) copies += std::min(point.copies, cap) - 1;
        return {uniqueness, copies / count};
    }

    /// A few matches among many hidden cells are errors that the two reads share: their true matches are hidden.
    bool matches_only_errors() const {
        constexpr std::size_t kFewMatches = 4;
        const auto between = [&](int cell) { return cell > points_.front().query && cell < points_.back().query; };
        return points_.size() <= kFewMatches && std::ranges::count_if(hidden_cells_, between) > std::ssize(points_);
    }

    Overlap measure(std::uint32_t target, bool reverse) const {
        const int target_cells = used_cells_[target];
        const Point first = points_.front();
        const Point last = points_.back();
        // The cells at the very ends are left out: they may lie just past the other read.
        const int begin = std::min(first.query, std::max(0, -first.diagonal()) + 1);
        const int end =
            std::max(last.query + 1, std::min<int>(used_cells_[query_], target_cells - last.diagonal()) - 1);
        int matched_cells = 1;
        for (std::size_t i = 1; i < points_.size(); ++i)
            matched_cells += points_[i].query != points_[i - 1].query ? 1 : 0;
        const float cells_per_seed = static_cast<float>(matched_cells) / static_cast<float>(points_.size());
        const float visible = visible_seeds(begin, end);
        const float head = visible_seeds(begin, first.query);
        const float tail = visible_seeds(last.query + 1, end);
        const auto [uniqueness, copies] = weigh_copies();
        const auto range = [](int low, int high) {
            return CellRange{static_cast<std::uint16_t>(low), static_cast<std::uint16_t>(high)};
        };
        return {.query = query_,
                .target = target,
                .on_query = range(first.query, last.query),
                .on_target = reverse ? range(target_cells - 1 - last.target, target_cells - 1 - first.target)
                                     : range(first.target, last.target),
                .span = static_cast<std::uint16_t>(end - begin),
                .matches = static_cast<std::uint16_t>(matched_cells),
                .trials = std::max(cells_per_seed * visible, static_cast<float>(matched_cells)),
                .overhang = cells_per_seed * std::max(head, tail),
                .copies = copies,
                .uniqueness = uniqueness,
                .overhang_follows = tail > head,
                .reverse = reverse,
                .two_spots = std::ranges::none_of(points_,
                                                  [&](Point point) {
                                                      return std::min(point.query - first.query,
                                                                      last.query - point.query) >= kFewestCellsApart;
                                                  }),
                .in_view = visible >= kFullView * static_cast<float>(seeds_before_[end] - seeds_before_[begin])};
    }

    const Layout* layout_ = nullptr;
    std::span<const std::uint16_t> used_cells_;
    std::uint32_t query_ = 0;
    std::uint32_t offset_ = 0;  ///< The query's first cell within its block.
    std::span<const std::uint64_t> matches_;
    std::vector<int> seeds_before_;
    std::vector<int> shared_before_;
    std::vector<std::uint8_t> hidden_;
    std::vector<int> hidden_cells_;
    std::vector<Point> points_;
    std::vector<Point> by_diagonal_;
    std::vector<Overlap> found_;
    hwy::Sorter sort_;
};

}  // namespace

Candidates chain_matches(Matches matches, const Layout& layout, Context& context) {
    Candidates candidates{std::vector<std::vector<Overlap>>(layout.block_count()), matches.used_cells};
    PerWorker<BlockSorter> sorters;
    PerWorker<Chainer> chainers;
    context.start_progress("chaining", layout.block_count());
    for_each_bucket(*matches.by_block, BlockSorter::kCopies, context.memory_limit(), [&](std::size_t block) {
        BlockSorter& sorter = sorters.local();
        Chainer& chainer = chainers.local();
        sorter.load(layout, *matches.by_block, block);
        const std::uint32_t first_rank = layout.first_rank(block);
        for (std::uint32_t rank = first_rank; rank < layout.first_rank(block + 1); ++rank) {
            chainer.load(layout, matches, rank, sorter.matches_of(rank - first_rank));
            chainer.chain(candidates.by_block[block]);
        }
        candidates.by_block[block].shrink_to_fit();
        context.advance(1);
    });
    return candidates;
}

}  // namespace magloom::overlaps
