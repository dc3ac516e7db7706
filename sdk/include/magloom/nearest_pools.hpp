#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "magloom/pooling.hpp"

namespace magloom {

/// Finds the pools that a piece fits best, by the sum of its log likelihoods in several views. Up to 256 pools it looks
/// at all. Beyond that it descends through ever larger samples of them, at a cost that grows with the logarithm of
/// their number, and may miss one. The answers are the same on every processor.
class NearestPools {
public:
    struct Match {
        std::uint32_t pool;
        float fit;  ///< In nats, and at most 0.
    };

    /// Copies these rows of the views.
    NearestPools(std::span<const View> pools, Rows rows);

    /// Fills `matches`, best first, and returns the part that it could fill. `pieces` has the views of the pools.
    /// Pools that fit worse than the best by more than `margin` are left out, which lets a clear case end sooner.
    std::span<Match> find(std::span<const View> pieces, std::size_t piece, std::span<Match> matches,
                          float margin = INFINITY) const;

private:
    /// Some pools, in tiles. A tile holds its pools column by column, so that a piece meets them all at once.
    struct Cell {
        Members pools;
        std::vector<float> tiles;
    };
    /// For each pool of the sample above, the pools of this one that lie near it.
    using Level = std::unordered_map<std::uint32_t, Cell>;

    static void fill_tiles(std::span<const View> pools, Cell& cell);

    Cell top_;
    std::vector<Level> levels_;
};

}  // namespace magloom
