#pragma once

#include <functional>

#include "features.hpp"

namespace magloom::contigs {

/// Where a group of contigs lies in each view.
struct Centre {
    std::array<std::vector<float>, kViewCount> position;
    std::array<float, kViewCount> precision{};  ///< Of the position. 0 if no member has a point in the view.
};

/// A weighted mean, which `reweightings` rounds make robust to outliers.
Centre fit_centre(const Features& features, std::span<const std::uint32_t> members, int reweightings = 2);
std::vector<Centre> fit_centres(const Features& features, const std::vector<Members>& groups);

/// Log odds that the contig comes from this genome rather than from an unseen one.
/// A contig that helped to fit the centre is judged as though it had not.
float log_odds(const Features& features, std::uint32_t contig, const Centre& centre, bool helped_fit = false);

/// The part of log_odds() that comes from one view.
float log_odds_in(const Features& features, ViewKind kind, std::uint32_t contig, const Centre& centre,
                  bool helped_fit = false);

/// Nearly log_odds() less a constant of the contig, several times as fast.
float rough_fit(const Features& features, std::uint32_t contig, const Centre& centre);

/// Rises as two centres come closer. Only its order means anything.
float affinity(const Features& features, const Centre& first, const Centre& second);

/// Learns each view's noise scale, floor and background from how the anchors scatter within their groups.
void calibrate(Features& features, const Grouping& grouping);

/// Finds the centres near a query while looking at a few times the square root of their number.
class CentreIndex {
public:
    CentreIndex(const Features& features, const std::vector<Centre>& centres);

    /// Up to `count` centres, best first, that score within `margin` of the best. `closeness` takes a centre's number.
    std::vector<std::int32_t> nearest(std::size_t count, const std::function<float(std::uint32_t)>& closeness,
                                      float margin = kUnknown) const;

private:
    Members pivots_;
    std::vector<Members> cells_;
};

}  // namespace magloom::contigs
