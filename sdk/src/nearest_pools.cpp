#include "magloom/nearest_pools.hpp"

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <numbers>

#include "magloom/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nearest_pools.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kTilePools = 16;
using Tag = hn::CappedTag<float, kTilePools>;
using Floats = hn::Vec<Tag>;

/// Within 0.006 and never falling, from the exponent's bits and a parabola through the mantissa.
HWY_INLINE Floats rough_log(Floats value) {
    const Tag tag;
    const hn::RebindToSigned<Tag> ints;
    const auto bits = hn::BitCast(ints, value);
    const auto exponent = hn::ConvertTo(tag, hn::ShiftRight<23>(bits) - hn::Set(ints, 127));
    const auto fraction = hn::ConvertTo(tag, bits & hn::Set(ints, 0x7fffff)) * hn::Set(tag, 0x1p-23F);
    const auto curve = fraction * (hn::Set(tag, 1.3466F) - hn::Set(tag, 0.3466F) * fraction);
    return hn::Set(tag, std::numbers::ln2_v<float>) * (exponent + curve);
}

/// From the point to one vector of a tile's pools.
HWY_INLINE Floats squared_distances(std::span<const float> point, const float* columns) {
    const Tag tag;
    const auto square = [&](std::size_t column) {
        const auto gap = hn::LoadU(tag, columns + column * kTilePools) - hn::Set(tag, point[column]);
        return gap * gap;
    };
    auto even = hn::Zero(tag), odd = even;
    std::size_t column = 0;
    for (; column + 4 <= point.size(); column += 4) {
        even = even + (square(column) + square(column + 2));
        odd = odd + (square(column + 1) + square(column + 3));
    }
    for (; column < point.size(); ++column) even = even + square(column);
    return even + odd;
}

/// Stores the piece's fit to each pool of a tile, and returns the next tile.
const float* fit_tile(std::span<const View> pieces, std::size_t piece, const float* tile, float* fits) {
    const Tag tag;
    std::fill_n(fits, kTilePools, 0.0F);
    for (const View& view : pieces) {
        if (view.knows(piece)) {
            const auto scale = hn::Set(tag, 1 / (view.scatter.tail * (view.variance(piece) + view.drift)));
            const auto typical = hn::Set(tag, view.scatter.dimensions / view.scatter.tail);
            const auto slope = hn::Set(tag, view.say * view.scatter.slope());
            for (std::size_t lane = 0; lane < kTilePools; lane += hn::Lanes(tag)) {
                const auto excess = squared_distances(view.means.row(piece), tile + lane) * scale;
                // A pool without a point in this view is neither favoured nor ruled out.
                const auto known = hn::IfThenElse(hn::IsNaN(excess), typical, excess);
                hn::StoreU(hn::LoadU(tag, fits + lane) - slope * rough_log(hn::Set(tag, 1) + known), tag, fits + lane);
            }
        }
        tile += view.means.columns * kTilePools;
    }
    return tile;
}

}  // namespace magloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom {
namespace {

HWY_EXPORT(fit_tile);
using HWY_NAMESPACE::kTilePools;

constexpr std::size_t kMostInTop = 256;
/// Each sample holds one pool in so many of the next.
constexpr std::size_t kThinning = 12;
/// A pool lies in several cells, and a search looks into several, so that neither is lost at a border.
constexpr std::size_t kHomes = 2;
constexpr std::size_t kProbes = 6;
/// Alike pools would all crowd into the same cells. One that finds its nearest cells full is left out.
constexpr std::size_t kMostInCell = 32 * kThinning;

/// The best of the matches offered, in order and each pool once.
class Ranking {
public:
    using Match = NearestPools::Match;

    Ranking(std::span<Match> places, float margin)
        : places_(places), margin_(margin), bar_(places.empty() ? INFINITY : -INFINITY) {}

    std::span<Match> best() const { return places_.first(filled_); }
    /// What a fit must exceed to be ranked.
    float bar() const { return bar_; }
    void add(Match match) {
        if (std::ranges::contains(best(), match.pool, &Match::pool)) return;
        filled_ = std::min(filled_ + 1, places_.size());
        std::size_t place = filled_ - 1;
        for (; place > 0 && places_[place - 1].fit < match.fit; --place) places_[place] = places_[place - 1];
        places_[place] = match;
        bar_ = places_[0].fit - margin_;
        while (places_[filled_ - 1].fit < bar_) --filled_;
        if (filled_ == places_.size()) bar_ = places_.back().fit;
    }

private:
    std::span<Match> places_;
    float margin_;
    float bar_;
    std::size_t filled_ = 0;
};

Members every(std::size_t stride, Rows rows) {
    Members sample;
    for (std::size_t i = 0; i < rows.size(); i += stride) sample.push_back(rows[i]);
    return sample;
}

}  // namespace

NearestPools::NearestPools(std::span<const View> pools, Rows rows) {
    std::size_t stride = 1;
    while (rows.size() > kMostInTop * stride) stride *= kThinning;
    top_.pools = every(stride, rows);
    fill_tiles(pools, top_);

    for (Members above = top_.pools; (stride /= kThinning) > 0;) {
        Members sample = every(stride, rows);
        std::vector<boost::container::small_vector<Match, kProbes>> near(sample.size());
        parallel_chunks(sample.size(), 64, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                near[i].resize(kProbes);
                near[i].resize(find(pools, sample[i], {near[i].data(), kProbes}).size());
            }
        });
        Level& level = levels_.emplace_back();
        for (const auto pool : above) level[pool].pools = {pool};
        for (std::size_t i = 0; i < sample.size(); ++i) {
            std::size_t homes = 0;
            for (const Match& match : near[i]) {
                Members& cell = level.at(match.pool).pools;
                if (cell.size() == kMostInCell) continue;
                if (match.pool != sample[i]) cell.push_back(sample[i]);
                if (++homes == kHomes) break;
            }
        }
        parallel_for(above.size(), [&](std::size_t i) { fill_tiles(pools, level.at(above[i])); });
        above = std::move(sample);
    }
}

void NearestPools::fill_tiles(std::span<const View> pools, Cell& cell) {
    for (std::size_t first = 0; first < cell.pools.size(); first += kTilePools) {
        for (const View& view : pools) {
            const std::size_t start = cell.tiles.size();
            cell.tiles.resize(start + view.means.columns * kTilePools, Matrix::kMissing);
            for (std::size_t lane = 0; lane < std::min(kTilePools, cell.pools.size() - first); ++lane) {
                const auto pool = cell.pools[first + lane];
                for (std::size_t column = 0; view.knows(pool) && column < view.means.columns; ++column) {
                    cell.tiles[start + column * kTilePools + lane] = view.means(pool, column);
                }
            }
        }
    }
}

std::span<NearestPools::Match> NearestPools::find(std::span<const View> pieces, std::size_t piece,
                                                  std::span<Match> matches, float margin) const {
    const auto scan = [&](const Cell& cell, Ranking& ranking) {
        std::array<float, kTilePools> fits;
        const float* tile = cell.tiles.data();
        for (std::size_t first = 0; first < cell.pools.size(); first += kTilePools) {
            tile = HWY_DYNAMIC_DISPATCH(fit_tile)(pieces, piece, tile, fits.data());
            for (std::size_t lane = 0; lane < std::min(kTilePools, cell.pools.size() - first); ++lane) {
                if (fits[lane] > ranking.bar()) ranking.add({cell.pools[first + lane], fits[lane]});
            }
        }
    };
    // Each level is ranked into one of these, from the probes in the other.
    std::array<std::array<Match, kProbes>, 2> probes;
    const auto ranking_for = [&](std::size_t depth) {
        return depth == levels_.size() ? Ranking(matches, margin) : Ranking(probes[depth % 2], INFINITY);
    };
    Ranking above = ranking_for(0);
    scan(top_, above);
    for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
        Ranking ranking = ranking_for(depth + 1);
        for (std::size_t probe = 0; probe < above.best().size(); ++probe) {
            // Whatever fits about as well as the best so far lies near that, and so in the cells that held it.
            const bool is_clear = probe >= kHomes && !ranking.best().empty() &&
                                  above.best()[probe].fit < ranking.best()[0].fit - 2 * margin;
            if (is_clear) break;
            scan(levels_[depth].at(above.best()[probe].pool), ranking);
        }
        above = ranking;
    }
    return above.best();
}

}  // namespace magloom
#endif
