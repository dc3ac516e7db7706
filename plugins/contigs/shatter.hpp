#pragma once

#include "features.hpp"

namespace magloom::contigs {

/// Cuts the anchors of each group, and those in no group, into alike shards too small to hold much of two genomes.
/// Other contigs end in no shard.
Grouping shatter(const Features& features, const Grouping& grouping, std::uint64_t seed);

/// Cuts the anchors of each group into the two most distinct halves that can be found. Other contigs end in no half.
Grouping halve(const Features& features, const Grouping& grouping, std::uint64_t seed);

}  // namespace magloom::contigs
