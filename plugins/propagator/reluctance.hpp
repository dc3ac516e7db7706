#pragma once

#include <span>

#include "views.hpp"

namespace magloom::propagator {

/// The graphs with one more vertex, which stands for "none of these". Each vertex that has an edge is joined to it by
/// its reluctance, so a label fills a small pocket but fades along a long path or in a large region.
Views views_with_outside(std::span<const Graph* const> graphs, std::span<const float> reluctance, Laplacian kind);

}  // namespace magloom::propagator
