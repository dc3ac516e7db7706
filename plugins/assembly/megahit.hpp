#pragma once

#include <cstdint>
#include <optional>

#include "magloom/artifacts/assembly.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/reads.hpp"

namespace magloom::assembly {

/// The largest k of contigs that are all named as MEGAHIT names them, like k141_7.
std::optional<std::uint32_t> megahit_k(const Items& contigs);

/// A graph with a segment for each contig, and a link wherever the last `overlap` bases of one strand are the first of
/// another. An overlap that more than 64 strands start or end with is no junction of a de Bruijn graph, and is skipped.
Assembly graph_from_overlaps(const Items& contigs, const Reads& bases, std::uint32_t overlap);

}  // namespace magloom::assembly
