#pragma once

#include <array>
#include <span>
#include <vector>

#include "magloom/large_array.hpp"
#include "magloom/parallel.hpp"
#include "verdict.hpp"
#include "views.hpp"

namespace magloom::propagator {

/// Approximates F on components too tangled to factorise: Gauss-Seidel sweeps outward from the labels, in which a
/// vertex keeps only its highest scores. Time and memory do not depend on the number of bins.
class SweepSolver {
public:
    /// `vertices` are whole components that touch a label.
    SweepSolver(const Views& views, std::span<const std::int32_t> labels, std::span<const std::uint32_t> vertices);

    /// Arcs visited by one sweep.
    std::uint64_t arcs() const { return arcs_; }

    /// Goes on from the last call's scores. Returns true once they have settled.
    bool improve(std::span<const double> view_weights, std::size_t max_sweeps);
    /// Adds its vertices' share of each view's trace(F' L F).
    void add_energies(std::span<double> energies);
    void write(std::span<Verdict> verdicts) const;

private:
    static constexpr std::size_t kKeptBins = 8;
    struct Score {
        std::int32_t bin;
        float value;
    };
    /// A cache line, highest first. Unused places are 0.
    using Row = std::array<Score, kKeptBins>;

    /// Sums by bin, all 0 between uses, and the bins that were touched.
    struct Tally {
        std::vector<float> sums;
        std::vector<std::int32_t> touched;
    };

    void order_by_distance(std::span<const std::uint32_t> vertices);
    Tally& local_tally();
    void prefetch(std::size_t position) const;
    Row relax(std::uint32_t vertex, std::span<const double> view_weights, Tally& tally) const;
    bool sweep(std::span<const double> view_weights);

    const Views& views_;
    std::span<const std::int32_t> labels_;
    std::size_t bin_count_ = 0;
    std::uint64_t arcs_ = 0;
    std::vector<std::uint32_t> order_;
    /// Cuts order_ into batches. A batch is relaxed in parallel from the rows as they were before it.
    std::vector<std::size_t> batch_ends_;
    LargeArray<Row> rows_;
    PerWorker<Tally> tallies_;
    bool started_ = false;
};

}  // namespace magloom::propagator
