#include "propagate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "direct_solver.hpp"
#include "sweep_solver.hpp"

namespace magloom::propagator {
namespace {

constexpr std::size_t kFewestRounds = 10;
/// These bound the time on a large graph, and let a small one converge fully.
constexpr double kWorkInAllRounds = 1e10;
constexpr std::uint64_t kSweptArcsPerRound = 20'000'000;
/// Approximate scores cannot fix the views' weights more closely than this.
constexpr double kSweptTolerance = 1e-4;

/// The part of each view's trace(F' L F) that involves labelled vertices alone.
std::vector<double> fixed_energies(const Views& views, std::span<const std::int32_t> labels) {
    const Graph& graph = views.graph();
    std::vector<double> energies(views.count());
    for (std::size_t vertex = 0; vertex < graph.size(); ++vertex) {
        if (labels[vertex] < 0) continue;
        for (std::size_t view = 0; view < views.count(); ++view) energies[view] += views.diagonal(vertex)[view];
        for (std::uint64_t arc = graph.offsets[vertex]; arc < graph.offsets[vertex + 1]; ++arc) {
            if (labels[graph.targets[arc]] != labels[vertex]) continue;
            for (std::size_t view = 0; view < views.count(); ++view) energies[view] -= views.coupling(arc)[view];
        }
    }
    return energies;
}

std::vector<bool> views_with_edges(const Views& views) {
    std::vector<bool> used(views.count());
    for (std::size_t vertex = 0; vertex < views.graph().size(); ++vertex) {
        for (std::size_t view = 0; view < views.count(); ++view) {
            if (views.diagonal(vertex)[view] > 0) used[view] = true;
        }
    }
    return used;
}

/// 1 / sqrt(energy), scaled to sum to 1. The floor keeps a view that the labels fit perfectly from weighing infinitely.
std::vector<double> weights_from(std::span<const double> energies, const std::vector<bool>& used) {
    const double floor = 1e-8 * std::max(1.0, std::ranges::max(energies));
    std::vector<double> weights(energies.size());
    for (std::size_t view = 0; view < weights.size(); ++view) {
        if (used[view]) weights[view] = 1 / std::sqrt(std::max(energies[view], floor));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight = total > 0 ? weight / total : 0;
    return weights;
}

}  // namespace

Propagation propagate(const Views& views, std::span<const std::int32_t> labels, const Options& options) {
    std::vector<Component> components = find_components(views.graph(), labels);
    double unknowns = 1;
    for (const Component& component : components) unknowns += static_cast<double>(component.vertices.size());
    DirectSolver direct(views, labels, std::move(components), options.exact_work / unknowns);
    SweepSolver swept(views, labels, direct.declined());

    const std::size_t sweeps = std::clamp<std::size_t>(kSweptArcsPerRound / (swept.arcs() + 1), 2, 1000);
    const double affordable = swept.arcs() > 0 ? 0 : kWorkInAllRounds / (direct.work() + 1);
    const std::size_t max_rounds =
        std::min(options.max_rounds, std::max(kFewestRounds, static_cast<std::size_t>(affordable)));

    const double tolerance = swept.arcs() > 0 ? std::max(options.tolerance, kSweptTolerance) : options.tolerance;

    const std::vector<bool> used = views_with_edges(views);
    const std::vector<double> fixed = fixed_energies(views, labels);
    Propagation result{std::vector<Verdict>(labels.size()), weights_from(std::vector<double>(views.count(), 1), used),
                       0, direct.declined().size()};
    for (result.rounds = 1;; ++result.rounds) {
        std::vector<double> energies = fixed;
        direct.solve(result.view_weights, result.verdicts, energies);
        const bool settled = swept.improve(result.view_weights, sweeps);
        if (result.rounds >= max_rounds) break;
        if (views.count() > 1) swept.add_energies(energies);
        std::vector<double> weights = weights_from(energies, used);
        const auto close = [&](double one, double other) { return std::abs(one - other) <= tolerance; };
        if (settled && std::ranges::equal(weights, result.view_weights, close)) break;
        result.view_weights = std::move(weights);
    }
    swept.write(result.verdicts);
    return result;
}

}  // namespace magloom::propagator
