#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "magloom/artifacts/graph.hpp"

namespace magloom::propagator {

enum class Laplacian {
    normalised,   ///< D^-1/2 (D - W) D^-1/2.
    random_walk,  ///< D - W, with which a vertex takes the weighted mean of its neighbours.
};

/// The Laplacians of several graphs over the same vertices, stored on the union of their edges.
class Views {
public:
    /// Throws UsageError for a weight that is not above 0.
    Views(std::span<const Graph* const> graphs, Laplacian kind);

    std::size_t count() const { return count_; }
    /// Every edge of any view, with weight 1. An arc is a position in its `targets`.
    const Graph& graph() const { return union_; }
    Graph release_graph() { return std::move(union_); }

    /// A value for each view.
    std::span<const double> diagonal(std::size_t vertex) const { return {&diagonals_[vertex * count_], count_}; }
    /// The entries off the diagonal, negated.
    std::span<const double> coupling(std::uint64_t arc) const { return {&couplings_[arc * count_], count_}; }

private:
    void add_view(std::size_t view, const Graph& graph, Laplacian kind);

    std::size_t count_;
    Graph union_;
    std::vector<double> diagonals_;
    std::vector<double> couplings_;
};

}  // namespace magloom::propagator
