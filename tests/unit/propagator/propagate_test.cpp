#include "propagate.hpp"

#include <cmath>

#include "magloom/error.hpp"
#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/random_graph.hpp"

using namespace magloom;
using namespace magloom::propagator;

namespace {

using Dense = std::vector<std::vector<double>>;

Dense dense_laplacian(const Graph& graph, Laplacian kind) {
    Dense laplacian(graph.size(), std::vector<double>(graph.size()));
    std::vector<double> degrees(graph.size());
    for (std::size_t i = 0; i < graph.size(); ++i) {
        for (std::uint64_t arc = graph.offsets[i]; arc < graph.offsets[i + 1]; ++arc) {
            laplacian[i][graph.targets[arc]] = -graph.weights[arc];
            laplacian[i][i] = degrees[i] += graph.weights[arc];
        }
    }
    for (std::size_t i = 0; i < graph.size() && kind == Laplacian::normalised; ++i) {
        for (std::size_t j = 0; j < graph.size(); ++j) {
            if (laplacian[i][j] != 0) laplacian[i][j] /= std::sqrt(degrees[i] * degrees[j]);
        }
    }
    return laplacian;
}

/// Equation 3 by Gauss-Jordan elimination. A tiny addition to the diagonal gives 0 where it is singular.
Dense dense_scores(const std::vector<Dense>& laplacians, const std::vector<double>& weights,
                   const std::vector<std::int32_t>& labels, std::size_t bins) {
    const std::size_t size = labels.size();
    Dense system(size, std::vector<double>(size + bins));
    for (std::size_t i = 0; i < size; ++i) {
        system[i][i] = 1e-12;
        if (labels[i] >= 0) system[i][i] = system[i][size + labels[i]] = 1;
        for (std::size_t view = 0; view < weights.size() && labels[i] < 0; ++view) {
            for (std::size_t j = 0; j < size; ++j) system[i][j] += weights[view] * laplacians[view][i][j];
        }
    }
    for (std::size_t pivot = 0; pivot < size; ++pivot) {
        const double diagonal = system[pivot][pivot];
        for (double& entry : system[pivot]) entry /= diagonal;
        for (std::size_t i = 0; i < size; ++i) {
            const double factor = i == pivot ? 0 : system[i][pivot];
            for (std::size_t j = pivot; j < size + bins && factor != 0; ++j) system[i][j] -= factor * system[pivot][j];
        }
    }
    for (auto& row : system) row.erase(row.begin(), row.begin() + static_cast<std::ptrdiff_t>(size));
    return system;
}

/// Equation 4, scaled to sum to 1.
std::vector<double> dense_weights(const std::vector<Dense>& laplacians, const Dense& scores) {
    std::vector<double> weights;
    double total = 0;
    for (const Dense& laplacian : laplacians) {
        double trace = 0;
        for (std::size_t i = 0; i < scores.size(); ++i) {
            for (std::size_t j = 0; j < scores.size(); ++j) {
                for (std::size_t bin = 0; bin < scores[i].size() && laplacian[i][j] != 0; ++bin) {
                    trace += scores[i][bin] * laplacian[i][j] * scores[j][bin];
                }
            }
        }
        total += weights.emplace_back(1 / (2 * std::sqrt(trace)));
    }
    for (double& weight : weights) weight /= total;
    return weights;
}

Propagation run(const std::vector<Graph>& graphs, const std::vector<std::int32_t>& labels, Options options = {},
                Laplacian kind = Laplacian::random_walk) {
    std::vector<const Graph*> pointers;
    pointers.reserve(graphs.size());
    for (const Graph& graph : graphs) pointers.push_back(&graph);
    return propagate(Views(pointers, kind), labels, options);
}

}  // namespace

TEST_CASE("both solvers equal a dense solution of the paper's equations") {
    const Laplacian kind = GENERATE(Laplacian::normalised, Laplacian::random_walk);
    const bool exact = GENERATE(true, false);
    const std::size_t view_count = GENERATE(1, 2, 3);
    constexpr std::size_t kSize = 40;
    const std::size_t bins = exact ? 12 : 5;
    const double margin = exact ? 1e-7 : 1e-3;
    Random random(view_count);
    for (int trial = 0; trial < 4; ++trial) {
        std::vector<Graph> graphs;
        std::vector<Dense> laplacians;
        for (std::size_t view = 0; view < view_count; ++view) {
            graphs.push_back(test::random_graph(random, kSize, 25 + random.below(20)));
            laplacians.push_back(dense_laplacian(graphs.back(), kind));
        }
        const auto labels = test::random_labels(random, kSize, bins, 3);
        const Propagation result = run(graphs, labels, {.exact_work = exact ? 1e9 : 0}, kind);
        CHECK((result.approximated == 0) == exact);

        std::vector<double> weights(view_count, 1.0 / static_cast<double>(view_count));
        Dense scores = dense_scores(laplacians, weights, labels, bins);
        for (std::size_t round = 1; round < (exact ? 60 : result.rounds); ++round) {
            weights = dense_weights(laplacians, scores);
            scores = dense_scores(laplacians, weights, labels, bins);
        }
        CHECK_THAT(result.view_weights, Catch::Approx(weights).margin(margin));
        for (std::size_t vertex = 0; vertex < kSize; ++vertex) {
            if (labels[vertex] >= 0) continue;
            const Verdict& verdict = result.verdicts[vertex];
            CHECK(verdict.best == Approx(std::ranges::max(scores[vertex])).margin(margin));
            if (verdict.bin >= 0) CHECK(scores[vertex][verdict.bin] == Approx(verdict.best).margin(margin));
        }
    }
}

TEST_CASE("a long chain is split at its middle by both solvers") {
    constexpr std::uint32_t kSize = 1001;
    std::vector<Edge> edges;
    for (std::uint32_t i = 1; i < kSize; ++i) edges.push_back({i - 1, i});
    std::vector<std::int32_t> labels(kSize, -1);
    labels.front() = 0;
    labels.back() = 1;
    const auto verdicts = run({Graph::from_edges(kSize, edges)}, labels, {.exact_work = GENERATE(0.0, 1e9)}).verdicts;
    CHECK(verdicts[499].bin == 0);
    CHECK(verdicts[500].is_tie());
    CHECK(verdicts[501].bin == 1);
}

TEST_CASE("no edge, no label and one bin are not faults") {
    const Graph edgeless = Graph::from_edges(3, {});
    const Graph pair = Graph::from_edges(3, std::vector<Edge>{{0, 1}});
    CHECK(run({edgeless}, {0, -1, -1}).verdicts[1].bin == -1);
    CHECK(run({pair}, {-1, -1, -1}).verdicts[1].bin == -1);
    const Propagation single = run({pair, edgeless}, {0, -1, -1});
    CHECK(single.view_weights == std::vector<double>{1, 0});
    CHECK(single.verdicts[1].bin == 0);
    CHECK(single.verdicts[2].bin == -1);
    CHECK_THROWS_AS(run({Graph::from_edges(2, std::vector<Edge>{{0, 1, -1}})}, {0, -1}), UsageError);
}

TEST_CASE("the scores do not depend on the number of threads") {
    Random random(5);
    const std::vector graphs = {test::random_graph(random, 6000, 3000), test::random_graph(random, 6000, 3000)};
    const auto labels = test::random_labels(random, 6000, 20, 4);
    std::vector<double> scores[2];
    for (const unsigned i : {0, 1}) {
        with_threads(1 + 2 * i, [&] {
            const Propagation result = run(graphs, labels, {.max_rounds = 2, .exact_work = 3e5});
            CHECK(result.approximated > 2000);
            for (const Verdict& verdict : result.verdicts) scores[i].push_back(verdict.best);
        });
    }
    CHECK(scores[0] == scores[1]);
}
