#pragma once

#include <span>
#include <vector>

#include "verdict.hpp"
#include "views.hpp"

namespace magloom::propagator {

struct Options {
    /// Of solving for the labels and then for the views' weights. A large graph gets fewer, but at least 10.
    std::size_t max_rounds = 100;
    /// Stop once no view's weight changes by this much.
    double tolerance = 1e-8;
    /// Multiplications to spend on exact solutions in each round. Components that need more than their share are
    /// approximated.
    double exact_work = 1e9;
};

struct Propagation {
    std::vector<Verdict> verdicts;     ///< Empty ones for labelled vertices and those that no label reaches.
    std::vector<double> view_weights;  ///< They sum to 1. A view without edges has 0.
    std::size_t rounds = 0;
    std::size_t approximated = 0;  ///< Vertices.
};

/// Minimises the sum over the views of sqrt(trace(F' L F)), with F fixed at the labelled vertices (those from 0 up).
Propagation propagate(const Views& views, std::span<const std::int32_t> labels, const Options& options = {});

}  // namespace magloom::propagator
