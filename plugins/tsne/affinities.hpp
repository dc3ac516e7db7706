#pragma once

#include "magloom/artifacts/graph.hpp"
#include "neighbours.hpp"

namespace magloom::tsne {

/// t-SNE's matrix P: a Gaussian around each row, as wide as gives it `perplexity` effective neighbours, made
/// symmetric. The weights, counted at both ends of each edge, sum to 1.
Graph affinities(const Neighbours& neighbours, double perplexity);

}  // namespace magloom::tsne
