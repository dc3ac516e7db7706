#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace magloom::tsne {

struct Point {
    float x = 0;
    float y = 0;
};

/// A point, or a cell of points that acts from its centre of mass.
struct Body {
    float x;
    float y;
    float mass;
};

/// The Barnes-Hut tree. It is walked once for each patch of nearby points instead of once for each point, and the
/// result stays good for several iterations, since points move slowly: only the centres of mass are kept current.
class CellTree {
public:
    static constexpr std::size_t kPatchSize = 32;

    /// Divides the points into cells anew. A cell may stand for its points where its width is below `angle` times
    /// its distance from the patch.
    void rebuild(std::span<const Point> points, float angle);
    /// Moves the bodies to where the points are now.
    void refresh(std::span<const Point> points);

    std::size_t patch_count() const { return sources_.size(); }
    /// The numbers of a patch's points.
    std::span<const std::uint32_t> members(std::size_t patch) const;
    /// The bodies that together stand for all points, the patch's own included.
    std::span<const std::uint32_t> sources(std::size_t patch) const { return sources_[patch]; }
    /// The first are the points themselves.
    std::span<const Body> bodies() const { return bodies_; }

private:
    struct Placed {
        Point at;
        std::uint32_t point;
    };
    /// Cells are stored depth first: a cell's first child follows it, and its second is that child's `next`.
    struct Cell {
        Point low;
        Point high;
        float squared_width;
        std::uint32_t begin;  ///< Its points, as a range of order_.
        std::uint32_t end;
        std::uint32_t next;  ///< The first cell that is not inside this one.
    };

    void divide(std::span<Placed> placed, std::uint32_t begin, std::uint32_t end, std::uint32_t cell);
    void collect_sources(std::size_t patch, float angle);
    /// Finds the centres of mass of these cells, the last first. Those of the cells after them must be current.
    void centre_cells(std::size_t first, std::size_t end);

    std::vector<std::uint32_t> order_;
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> patch_cells_;
    std::vector<std::vector<std::uint32_t>> sources_;
    std::vector<Body> bodies_;
};

}  // namespace magloom::tsne
