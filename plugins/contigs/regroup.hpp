#pragma once

#include "features.hpp"
#include "links.hpp"

namespace magloom::contigs {

/// Merges groups, closest first, until every two are set apart by a gap that their contigs' own scatter cannot explain.
/// A small group beside a large one may be its islands or a strain's extra genes, and must show a wider gap.
Grouping regroup(const Features& features, const Links& links, std::span<const Grouping> starts, Grouping grouping);

/// Also merges small groups into the large ones that they are much linked to, even at another depth. The result is
/// right for bins, but not for fitting centres.
Grouping adopt_linked(const Features& features, const Links& links, std::span<const Grouping> starts,
                      Grouping grouping);

}  // namespace magloom::contigs
