#pragma once

#include "features.hpp"

namespace magloom::contigs {

/// The columns of all samples but those with next to no depth on this assembly, such as blanks. A column of zeros
/// would make the noise in the others seem smaller than it is.
Members telling_samples(std::span<const std::uint32_t> lengths, const Matrix& depth);

/// Sets two views from the mean depth in each sample. Abundance is the log of the total, which repeats and replication
/// shift. The profile is the square root of each sample's share, which they leave alone; it needs two samples.
void set_depth_views(Features& features, const Matrix& depth);

/// Removes from both views the trend with GC content that the contigs show within their groups.
void remove_gc_bias(Features& features, std::span<const float> gc, const Grouping& grouping);

}  // namespace magloom::contigs
