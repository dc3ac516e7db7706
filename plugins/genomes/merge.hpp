#pragma once

#include <cstdint>
#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "profiles.hpp"

namespace magloom::genomes {

/// Merges groups along links, for as long as the odds are well in favour. Every item must be in a group.
void merge_linked(const Profiles& items, const Graph& links, std::vector<std::int32_t>& groups);

/// Merges groups, linked or not, for as long as the odds are in favour. Every item must be in a group.
void merge_similar(const Profiles& items, const Graph& links, std::vector<std::int32_t>& groups);

}  // namespace magloom::genomes
