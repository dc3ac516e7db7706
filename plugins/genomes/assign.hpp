#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/labels.hpp"
#include "profiles.hpp"

namespace magloom::genomes {

/// Moves each piece to the bin that its profile and its neighbours make most probable, or to none, and records the
/// probability. `labels` comes in as the pieces that the bins were pooled from. `spread` is that of all sequence.
void assign(const Profiles& pieces, const Graph& links, const Profiles& bins, std::span<const float> spread,
            Labels& labels);

}  // namespace magloom::genomes
