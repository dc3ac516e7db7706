#pragma once

#include <memory>
#include <span>
#include <vector>

#include "components.hpp"
#include "verdict.hpp"
#include "views.hpp"

namespace magloom::propagator {

/// Solves L_uu F_u = -L_ul Y_l by sparse Cholesky factorisation, one bin at a time, wherever that is cheap enough.
class DirectSolver {
public:
    /// Takes the components that need at most `work_per_vertex` multiplications a vertex for each solution.
    DirectSolver(const Views& views, std::span<const std::int32_t> labels, std::vector<Component> components,
                 double work_per_vertex);
    ~DirectSolver();

    /// The vertices of the other components.
    const std::vector<std::uint32_t>& declined() const { return declined_; }
    /// Multiplications in one solve().
    double work() const;

    /// Sets the verdicts of its vertices, and adds their share of each view's trace(F' L F) to `energies`.
    void solve(std::span<const double> view_weights, std::span<Verdict> verdicts, std::span<double> energies);

private:
    class Block;
    std::vector<Component> components_;
    std::vector<std::unique_ptr<Block>> blocks_;
    std::vector<std::uint32_t> declined_;
};

}  // namespace magloom::propagator
