#pragma once

#include <cstdint>
#include <optional>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/mate_pairs.hpp"

namespace magloom::pairs {

/// Stands in for the insert size of a library that has no pair within a contig.
inline constexpr std::uint32_t kUsualInsertSize = 350;

struct LinkRules {
    std::uint32_t min_pairs;
    std::uint32_t min_quality;
    double min_identity;
    std::optional<std::uint32_t> insert_size;  ///< Overrides the libraries' own.
};

/// METAMVGL's paired-end graph. Two contigs are linked, with weight 1, if enough pairs join them and, on each contig,
/// one stretch of the insert size holds at least half of those pairs' reads. Chimeric pairs scatter, and so fail.
Graph link_contigs(const MatePairs& evidence, const LinkRules& rules);

}  // namespace magloom::pairs
