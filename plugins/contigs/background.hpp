#pragma once

#include "features.hpp"

namespace magloom::contigs {

/// Each contig's log density in a view under a genome that has not been seen. Such a genome may lie wherever the
/// anchors do or, in abundance, wherever other contigs of that length do.
std::vector<float> learn_background(const Features& features, ViewKind kind);

}  // namespace magloom::contigs
