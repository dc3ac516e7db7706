#pragma once

#include <string>
#include <vector>

#include "magloom/artifacts/reads.hpp"
#include "sample_reader.hpp"
#include "tally.hpp"

namespace magloom::depth {

/// Below this identity, a kilobase of a read keeps too few seeds to be sure of being placed.
inline constexpr double kLowestReliableIdentity = 0.89;

/// Depth and links with no aligner. Reads and their saved sketch give the same bits.
Measurements measure_reads(const Items& contigs, const Reads& bases, const std::vector<Sample>& samples,
                           const TallySettings& settings, Context& context);

/// Returns the number of reads.
std::uint64_t save_sketch(const Sample& sample, const std::string& path, Context& context);

}  // namespace magloom::depth
