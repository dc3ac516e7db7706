#pragma once

#include "features.hpp"

namespace magloom::contigs {

/// Rounds that make a centre robust to the outliers among its contigs.
inline constexpr int kReweightings = 2;

/// A row for each group.
Views fit_centres(const Features& features, std::span<const Members> groups);

/// By one view, the log odds that the contig comes from this genome rather than from an unseen one.
/// A contig that helped to fit the centre is judged as though it had not.
float log_odds(const Features& features, ViewKind kind, std::uint32_t contig, const Views& centres, std::size_t group,
               bool helped_fit = false);

/// Learns each view's noise and background from how the anchors scatter within their groups.
void calibrate(Features& features, const Grouping& grouping);

}  // namespace magloom::contigs
