#include "neighbours.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "magloom/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neighbours.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::tsne::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A tile holds this many rows, column by column, so that one row is compared with all of them at once.
constexpr std::size_t kTileRows = 64;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// The nearest rows seen so far. Letting it overfill and then cutting it back is cheaper than a heap.
struct Shortlist {
    std::vector<std::uint64_t> keys;  ///< The squared distance's bits, which sort as it does, above the row.
    float limit = kInfinity;          ///< No row this far away can be among the nearest.

    static float distance_of(std::uint64_t key) { return std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32)); }
    void add(float distance, std::size_t row) {
        keys.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(distance)} << 32 | row);
    }
    void cut_to(std::size_t count) {
        std::nth_element(keys.begin(), keys.begin() + static_cast<std::ptrdiff_t>(count - 1), keys.end());
        keys.resize(count);
        limit = distance_of(keys.back());
    }
};

/// Stores the squared distances from `query` to a tile's rows. Returns a bit for each one below `limit`.
std::uint64_t compare(std::span<const float> query, const float* tile, float limit, float* distances) {
    const hn::CappedTag<float, 16> tag;
    const std::size_t lanes = hn::Lanes(tag);
    std::uint64_t near = 0;
    for (std::size_t first = 0; first < kTileRows; first += 4 * lanes) {
        auto sum0 = hn::Zero(tag), sum1 = sum0, sum2 = sum0, sum3 = sum0;
        for (std::size_t column = 0; column < query.size(); ++column) {
            const auto value = hn::Set(tag, query[column]);
            const float* others = tile + column * kTileRows + first;
            const auto gap0 = hn::LoadU(tag, others) - value;
            const auto gap1 = hn::LoadU(tag, others + lanes) - value;
            const auto gap2 = hn::LoadU(tag, others + 2 * lanes) - value;
            const auto gap3 = hn::LoadU(tag, others + 3 * lanes) - value;
            sum0 = hn::MulAdd(gap0, gap0, sum0);
            sum1 = hn::MulAdd(gap1, gap1, sum1);
            sum2 = hn::MulAdd(gap2, gap2, sum2);
            sum3 = hn::MulAdd(gap3, gap3, sum3);
        }
        std::size_t at = first;
        for (const auto sum : {sum0, sum1, sum2, sum3}) {
            hn::StoreU(sum, tag, distances + at);
            std::array<std::uint8_t, 8> bits{};
            hn::StoreMaskBits(tag, sum < hn::Set(tag, limit), bits.data());
            near |= std::uint64_t(bits[0] | bits[1] << 8) << at;
            at += lanes;
        }
    }
    return near;
}

/// Finds the neighbours of one tile's rows, moving outwards until the first column alone rules the rest out.
void search_from(std::size_t home, const Matrix& points, const Matrix& tiles, Neighbours& found) {
    const std::size_t begin = home * kTileRows;
    const std::size_t count = found.per_row;
    std::vector<Shortlist> lists(std::min(kTileRows, points.rows - begin));
    const auto scan = [&](std::size_t tile) {
        bool in_reach = false;
        const float lowest = points(tile * kTileRows, 0);
        const float highest = points(std::min((tile + 1) * kTileRows, points.rows) - 1, 0);
        for (std::size_t row = begin; row < begin + lists.size(); ++row) {
            Shortlist& list = lists[row - begin];
            const float gap = std::clamp(points(row, 0), lowest, highest) - points(row, 0);
            if (gap * gap >= list.limit) continue;
            in_reach = true;
            std::array<float, kTileRows> distances;
            auto near = compare(points.row(row), tiles.row(tile).data(), list.limit, distances.data());
            if (tile == home) near &= ~(std::uint64_t{1} << (row - begin));
            for (; near != 0; near &= near - 1) {
                const int lane = std::countr_zero(near);
                list.add(distances[lane], tile * kTileRows + lane);
            }
            if (list.keys.size() >= 3 * count) list.cut_to(count);
        }
        return in_reach;
    };
    bool below = scan(home), above = true;
    for (std::size_t step = 1; below || above; ++step) {
        below = below && step <= home && scan(home - step);
        above = above && home + step < tiles.rows && scan(home + step);
    }
    std::size_t slot = begin * count;
    for (Shortlist& list : lists) {
        list.cut_to(count);
        for (const std::uint64_t key : list.keys) {
            found.rows[slot] = static_cast<std::uint32_t>(key);
            found.squared_distances[slot++] = Shortlist::distance_of(key);
        }
    }
}

void find_all(const Matrix& points, Neighbours& found) {
    Matrix tiles((points.rows + kTileRows - 1) / kTileRows, points.columns * kTileRows, kInfinity);
    for (std::size_t row = 0; row < points.rows; ++row) {
        for (std::size_t column = 0; column < points.columns; ++column) {
            tiles(row / kTileRows, column * kTileRows + row % kTileRows) = points(row, column);
        }
    }
    parallel_for(tiles.rows, [&](std::size_t home) { search_from(home, points, tiles, found); });
}

}  // namespace magloom::tsne::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom::tsne {
HWY_EXPORT(find_all);

Neighbours nearest_neighbours(const Matrix& points, std::size_t count) {
    Neighbours found{count, std::vector<std::uint32_t>(points.rows * count), std::vector<float>(points.rows * count)};
    HWY_DYNAMIC_DISPATCH(find_all)(points, found);
    return found;
}

}  // namespace magloom::tsne
#endif
