#include "cell_tree.hpp"

#include <algorithm>

#include "magloom/parallel.hpp"

namespace magloom::tsne {
namespace {
constexpr std::uint32_t kLeafSize = 4;
constexpr float kSmooth = 0.25F;
/// The halves of a cell with more points than this are worth a thread each.
constexpr std::size_t kSharedSize = 256;
constexpr std::size_t kPatchesPerRefresh = 32;

/// The cells of a tree over so many points. Every leaf but the last is full.
std::uint32_t cell_count(std::uint32_t points) { return 2 * ((points + kLeafSize - 1) / kLeafSize) - 1; }

}  // namespace

void CellTree::rebuild(std::span<const Point> points, float angle) {
    const auto count = static_cast<std::uint32_t>(points.size());
    std::vector<Placed> placed(count);
    for (std::uint32_t point = 0; point < count; ++point) placed[point] = {points[point], point};
    cells_.resize(cell_count(count));
    patch_cells_.resize((count + kPatchSize - 1) / kPatchSize);
    divide(placed, 0, count, 0);
    order_.resize(count);
    std::ranges::transform(placed, order_.begin(), &Placed::point);
    bodies_.resize(count + cells_.size());
    sources_.resize(patch_cells_.size());
    parallel_for(patch_count(), [&](std::size_t patch) { collect_sources(patch, angle); });
}

void CellTree::divide(std::span<Placed> placed, std::uint32_t begin, std::uint32_t end, std::uint32_t cell) {
    const auto inside = placed.subspan(begin, end - begin);
    Point low = inside[0].at, high = low;
    for (const Placed& member : inside) {
        low = {std::min(low.x, member.at.x), std::min(low.y, member.at.y)};
        high = {std::max(high.x, member.at.x), std::max(high.y, member.at.y)};
    }
    const float width = std::max(high.x - low.x, high.y - low.y);
    cells_[cell] = {low, high, width * width, begin, end, cell + cell_count(end - begin)};
    if (inside.size() > kLeafSize) {
        // Cuts fall between whole patches, so that every vector of the force kernel is full.
        const std::uint32_t unit = inside.size() > kPatchSize ? kPatchSize : kLeafSize;
        const std::uint32_t half = (end - begin + unit - 1) / unit / 2 * unit;
        const auto axis = high.x - low.x > high.y - low.y ? &Point::x : &Point::y;
        std::ranges::nth_element(inside, inside.begin() + half, {}, [&](const Placed& each) { return each.at.*axis; });
        const auto divide_half = [&](std::size_t which) {
            if (which == 0) return divide(placed, begin, begin + half, cell + 1);
            divide(placed, begin + half, end, cell + 1 + cell_count(half));
        };
        if (inside.size() > kSharedSize) {
            parallel_for(2, divide_half);
        } else {
            for (const std::size_t which : {0, 1}) divide_half(which);
        }
    }
    // Of the cells that start a patch and fit in it, the largest finishes last.
    if (begin % kPatchSize == 0 && inside.size() <= kPatchSize) patch_cells_[begin / kPatchSize] = cell;
}

void CellTree::collect_sources(std::size_t patch, float angle) {
    const Cell& target = cells_[patch_cells_[patch]];
    auto& sources = sources_[patch];
    sources.clear();
    for (std::uint32_t index = 0; index < cells_.size();) {
        const Cell& cell = cells_[index];
        const Point centre{(cell.low.x + cell.high.x) / 2, (cell.low.y + cell.high.y) / 2};
        const float gap_x = centre.x - std::min(std::max(centre.x, target.low.x), target.high.x);
        const float gap_y = centre.y - std::min(std::max(centre.y, target.low.y), target.high.y);
        // The kernel 1 / (1 + d^2) is smooth near 0, so a small enough cell need not be far away.
        if (cell.squared_width < angle * angle * (kSmooth + gap_x * gap_x + gap_y * gap_y)) {
            sources.push_back(static_cast<std::uint32_t>(order_.size()) + index);
            index = cell.next;
        } else if (++index == cell.next) {
            for (std::uint32_t at = cell.begin; at < cell.end; ++at) sources.push_back(order_[at]);
        }
    }
}

void CellTree::refresh(std::span<const Point> points) {
    std::ranges::transform(points, bodies_.begin(), [](Point point) { return Body{point.x, point.y, 1}; });
    parallel_chunks(patch_count(), kPatchesPerRefresh, [&](std::size_t begin, std::size_t end) {
        for (std::size_t patch = begin; patch < end; ++patch)
            centre_cells(patch_cells_[patch], cells_[patch_cells_[patch]].next);
    });
    // The cells above the patches lie between them.
    for (std::size_t patch = patch_count(); patch-- > 0;) {
        centre_cells(patch == 0 ? 0 : cells_[patch_cells_[patch - 1]].next, patch_cells_[patch]);
    }
}

void CellTree::centre_cells(std::size_t first, std::size_t end) {
    const auto centres = std::span(bodies_).subspan(order_.size());
    for (std::size_t index = end; index-- > first;) {
        const Cell& cell = cells_[index];
        Point sum;
        const auto add = [&](const Body& body) { sum = {sum.x + body.x * body.mass, sum.y + body.y * body.mass}; };
        if (cell.next == index + 1) {
            for (std::uint32_t at = cell.begin; at < cell.end; ++at) add(bodies_[order_[at]]);
        } else {
            add(centres[index + 1]);
            add(centres[cells_[index + 1].next]);
        }
        const auto mass = static_cast<float>(cell.end - cell.begin);
        centres[index] = {sum.x / mass, sum.y / mass, mass};
    }
}

std::span<const std::uint32_t> CellTree::members(std::size_t patch) const {
    const Cell& cell = cells_[patch_cells_[patch]];
    return {order_.data() + cell.begin, order_.data() + cell.end};
}

}  // namespace magloom::tsne
