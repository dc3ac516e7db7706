#pragma once

#include "assign.hpp"
#include "magloom/artifacts/items.hpp"

namespace magloom::contigs {

inline constexpr std::string_view kFitsNoBin = "fits no bin";
inline constexpr std::string_view kKeptUnchecked = "kept unchecked";

struct VerdictRules {
    float min_probability;
    std::uint32_t min_bin_bases;
    std::span<const std::uint8_t> circular = {};  ///< Empty, or a flag for each contig.
    const Labels* start = nullptr;                ///< The binning whose names are kept, and that reasons refer to.
};

/// Whether a contig is a whole circular chromosome. `circular` is as in VerdictRules.
bool is_chromosome(const Items& contigs, std::span<const std::uint8_t> circular, std::size_t contig);

/// Turns beliefs into bins, with a name for each bin that continues a starting one and a reason for each contig.
Labels pass_verdicts(const Items& contigs, const std::vector<Belief>& beliefs, const VerdictRules& rules);

/// Of the binned bases, the share in starting bins that were passed through because nothing could be made of them.
double unchecked_share(const Items& contigs, const Labels& bins);

}  // namespace magloom::contigs
