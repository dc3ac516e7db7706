#include "row_products.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "magloom/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "row_products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A panel holds so many right rows, column by column.
constexpr std::size_t kPanelRows = 16;
using PanelTag = hn::CappedTag<float, kPanelRows>;
constexpr std::size_t kVectors = kPanelRows / hn::MaxLanes(PanelTag());
/// Eight vectors of sums hide the latency of adding, and fit in the registers.
constexpr std::size_t kTileRows = std::max<std::size_t>(8 / kVectors, 1);

void add_panel_products(RowBlock<const float> left, const float* panel, RowBlock<float> sums) {
    const PanelTag tag;
    for (std::size_t first = 0; first < left.rows; first += kTileRows) {
        const float* rows[kTileRows];
        for (std::size_t i = 0; i < kTileRows; ++i) rows[i] = left.row(std::min(first + i, left.rows - 1));
        hn::Vec<PanelTag> tile[kTileRows][kVectors];
        for (auto& vectors : tile) {
            for (auto& vector : vectors) vector = hn::Zero(tag);
        }
        for (std::size_t column = 0; column < left.columns; ++column) {
            for (std::size_t j = 0; j < kVectors; ++j) {
                const auto right = hn::LoadU(tag, panel + column * kPanelRows + j * hn::Lanes(tag));
                for (std::size_t i = 0; i < kTileRows; ++i)
                    tile[i][j] = tile[i][j] + hn::Set(tag, rows[i][column]) * right;
            }
        }
        std::array<std::array<float, kPanelRows>, kTileRows> products;
        for (std::size_t i = 0; i < kTileRows; ++i) {
            for (std::size_t j = 0; j < kVectors; ++j) hn::StoreU(tile[i][j], tag, &products[i][j * hn::Lanes(tag)]);
        }
        for (std::size_t i = 0; i < std::min(kTileRows, left.rows - first); ++i) {
            for (std::size_t j = 0; j < sums.columns; ++j) sums.row(first + i)[j] += products[i][j];
        }
    }
}

}  // namespace magloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom {
namespace {
HWY_EXPORT(add_panel_products);
using HWY_NAMESPACE::kPanelRows;

/// Enough left rows to repay the filling of a panel.
constexpr std::size_t kBandRows = 256;
}  // namespace

void add_row_products(RowBlock<const float> left, RowBlock<const float> right, RowBlock<float> sums, Wanted wanted) {
    const std::size_t panels = (right.rows + kPanelRows - 1) / kPanelRows;
    parallel_for((left.rows + kBandRows - 1) / kBandRows * panels, [&](std::size_t task) {
        const std::size_t first_right = task % panels * kPanelRows;
        const std::size_t band = task / panels * kBandRows;
        const std::size_t begin = wanted == Wanted::lower ? std::max(band, first_right) : band;
        const std::size_t end = std::min(band + kBandRows, left.rows);
        if (begin >= end) return;
        const std::size_t width = std::min(kPanelRows, right.rows - first_right);
        std::vector<float> panel(right.columns * kPanelRows);
        for (std::size_t column = 0; column < right.columns; ++column) {
            for (std::size_t i = 0; i < width; ++i) panel[column * kPanelRows + i] = right.row(first_right + i)[column];
        }
        HWY_DYNAMIC_DISPATCH(add_panel_products)
        ({left.row(begin), end - begin, left.columns, left.pitch}, panel.data(),
         {sums.row(begin) + first_right, end - begin, width, sums.pitch});
    });
}

}  // namespace magloom
#endif
