#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cell_tree.hpp"
#include "magloom/artifacts/graph.hpp"

namespace magloom::tsne {

/// A quarter of the gradient of the Kullback-Leibler divergence, for a map that moves a little between calls.
class Gradient {
public:
    Gradient(Graph affinities, float angle);

    /// `exaggeration` multiplies the attraction. The result is valid until the next call.
    std::span<const Point> at(std::span<const Point> points, float exaggeration);

private:
    Graph affinities_;
    float angle_;
    CellTree tree_;
    std::size_t calls_ = 0;
    std::vector<std::int32_t> packed_;
    std::vector<Point> attraction_;
    std::vector<Point> repulsion_;
    std::vector<double> kernel_sums_;
};

}  // namespace magloom::tsne
