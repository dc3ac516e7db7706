#pragma once

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/labels.hpp"
#include "profiles.hpp"

namespace magloom::genomes {

/// Merges groups along links, for as long as the odds are well in favour. Every item must be in a group.
void merge_linked(const Profiles& items, const Graph& links, Labels& labels);

/// Merges groups, linked or not, for as long as the odds are in favour. Every item must be in a group.
void merge_similar(const Profiles& items, const Graph& links, Labels& labels);

}  // namespace magloom::genomes
