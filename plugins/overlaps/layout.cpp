#include "layout.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "magloom/error.hpp"

namespace magloom::overlaps {
namespace {

constexpr unsigned kFewestBlockBits = 17;
/// With at most a thousand blocks, what gathers for each stays in the cache.
constexpr unsigned kBlockNumberBits = 10;
constexpr std::uint64_t kMostBases = 400'000'000'000;

/// Reads rank by roughly the number of k-mers that they hold without error.
std::vector<std::uint32_t> rank_items(const Items& items) {
    constexpr float kBasesPerKmer = 10;
    std::vector<std::uint64_t> keys(items.size());
    for (std::size_t item = 0; item < items.size(); ++item) {
        const float error_rate = claimed_error_rate(items, item);
        const float intact = std::isnan(error_rate) ? 0.5F : std::exp(-kBasesPerKmer * error_rate);
        const auto merit = static_cast<std::uint32_t>(intact * static_cast<float>(items.lengths[item]) / 2);
        keys[item] = std::uint64_t{~merit} << 32 | item;
    }
    hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
    return {keys.begin(), keys.end()};
}

}  // namespace

float claimed_error_rate(const Items& items, std::size_t item) {
    return !items.error_rates.empty() && items.error_rates[item] < 0.5F ? items.error_rates[item] : NAN;
}

Layout::Layout(const Items& items) : items_(rank_items(items)), ranks_(items.size()) {
    const std::uint64_t bases = items.total_length();
    if (bases > kMostBases) throw InputError("the reads hold {} bases; the limit is 400 Gbp", bases);
    block_bits_ =
        std::clamp<unsigned>(std::bit_width(bases / kCellBases >> kBlockNumberBits), kFewestBlockBits, kMostBlockBits);

    std::uint64_t cell = 0;
    for (std::uint32_t rank = 0; rank < items_.size(); ++rank) {
        ranks_[items_[rank]] = rank;
        const std::uint32_t cells = std::min(items.lengths[items_[rank]] / kCellBases + 1, kMostCells);
        if (const std::uint64_t block_end = block_ranks_.size() << block_bits_; cell + cells > block_end) {
            cell = block_end;
            block_ranks_.push_back(rank);
        }
        first_cells_.push_back(cell);
        cell += cells;
        signposts_.resize(((cell - 1) >> kSignpostBits) + 1, rank);
    }
    first_cells_.push_back(cell);
    block_ranks_.push_back(items_.size());
}

}  // namespace magloom::overlaps
