#pragma once

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/labels.hpp"
#include "profiles.hpp"

namespace magloom::genomes {

/// Cuts in two every bin that holds two genomes: its pieces fall into two distinct sets that would not be merged.
/// Small pieces of relatives look alike, so merging can mix them before either is large enough to be told apart.
void split_mixtures(const Profiles& items, const Graph& links, Labels& bins);

}  // namespace magloom::genomes
