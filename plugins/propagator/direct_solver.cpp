#include "direct_solver.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <stdexcept>

#include "magloom/parallel.hpp"

namespace magloom::propagator {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Entries = std::vector<Eigen::Triplet<double>>;

Sparse matrix_of(std::size_t rows, std::size_t columns, const Entries& entries) {
    Sparse matrix(static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns));
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

/// Multiplications to factorise a matrix with this upper triangle and solve for `columns` right-hand sides. It walks
/// the elimination tree, and stops once past `limit`, where Eigen would first allocate the whole factor.
double cholesky_work(const Sparse& upper, std::size_t columns, double limit) {
    std::vector<int> parent(upper.cols(), -1);
    std::vector<int> visited(upper.cols(), -1);
    std::vector<int> filled(upper.cols(), 0);
    double work = 0;
    for (int row = 0; row < upper.cols() && work <= limit; ++row) {
        visited[row] = row;
        for (Sparse::InnerIterator entry(upper, row); entry; ++entry) {
            for (int column = entry.index(); visited[column] != row; column = parent[column]) {
                if (parent[column] < 0) parent[column] = row;
                visited[column] = row;
                work += ++filled[column] + 2 * static_cast<double>(columns);
            }
        }
    }
    return work;
}

}  // namespace

/// Components that are solved as one block-diagonal system, so that a million tiny ones do not each pay for a solver.
/// Column j of the right-hand side stands for each component's own j-th bin.
class DirectSolver::Block {
public:
    explicit Block(std::span<const Component> components) : components_(components) {}

    /// False if it would take too much work. `row_of` is scratch space with a place for each vertex.
    bool prepare(const Views& views, std::span<const std::int32_t> labels, double work_per_vertex,
                 std::span<int> row_of) {
        // Beyond this, finding an order is itself slow, and would seldom find a sparse factor.
        constexpr double kMostCycles = 50'000;
        double cycles = 0;
        for (const Component& component : components_) {
            for (const auto vertex : component.vertices) rows_.push_back({vertex, &component});
            cycles += static_cast<double>(component.inner_arcs) / 2 - static_cast<double>(component.vertices.size());
            work_ += static_cast<double>((component.inner_arcs + 4 * component.vertices.size()) * columns());
        }
        const double limit = work_per_vertex * static_cast<double>(rows_.size());
        if (work_ > limit || cycles > kMostCycles) return false;

        order_rows(views.graph(), labels, row_of);
        for (std::size_t view = 0; view < views.count(); ++view) add_view(views, view, labels, row_of);
        work_ += cholesky_work(laplacians_[0], columns(), limit - work_);
        if (work_ > limit) return false;
        factor_.analyzePattern(laplacians_[0]);
        return true;
    }

    void solve(std::span<const double> view_weights, std::span<Verdict> verdicts, std::span<double> energies) {
        Sparse system = laplacians_[0];
        system.coeffs() = 0;
        for (std::size_t view = 0; view < laplacians_.size(); ++view) {
            system.coeffs() += view_weights[view] * laplacians_[view].coeffs();
        }
        factor_.factorize(system);
        if (factor_.info() != Eigen::Success) throw std::runtime_error("the propagation equations are singular");

        std::vector<Verdict> found(rows_.size());
        Eigen::VectorXd pull(system.rows());
        Eigen::VectorXd scores(system.rows());
        for (std::size_t column = 0; column < columns(); ++column) {
            const auto seeds_of = [&](std::size_t view) { return seeds_[view].col(static_cast<Eigen::Index>(column)); };
            pull.setZero();
            for (std::size_t view = 0; view < seeds_.size(); ++view) pull += view_weights[view] * seeds_of(view);
            scores = factor_.solve(pull);
            for (std::size_t view = 0; view < seeds_.size(); ++view) {
                pull.noalias() = laplacians_[view].selfadjointView<Eigen::Upper>() * scores;
                energies[view] += scores.dot(pull) - 2 * seeds_of(view).dot(scores);
            }
            for (std::size_t row = 0; row < rows_.size(); ++row) {
                const auto& bins = rows_[row].component->bins;
                if (column < bins.size()) found[row].add(bins[column], scores[static_cast<Eigen::Index>(row)]);
            }
        }
        for (std::size_t row = 0; row < rows_.size(); ++row) verdicts[rows_[row].vertex] = found[row];
    }

    double work() const { return work_; }

private:
    struct Row {
        std::uint32_t vertex;
        const Component* component;
    };

    /// Components come sorted by their number of bins.
    std::size_t columns() const { return components_.back().bins.size(); }

    /// Puts the rows in an order that keeps the factor sparse.
    void order_rows(const Graph& graph, std::span<const std::int32_t> labels, std::span<int> row_of) {
        const auto number_rows = [&] {
            for (std::size_t row = 0; row < rows_.size(); ++row) row_of[rows_[row].vertex] = static_cast<int>(row);
        };
        number_rows();
        Entries pattern;
        for (const Row& row : rows_) {
            pattern.emplace_back(row_of[row.vertex], row_of[row.vertex], 1);
            for (const auto neighbour : graph.neighbours(row.vertex)) {
                if (labels[neighbour] < 0) pattern.emplace_back(row_of[row.vertex], row_of[neighbour], 1);
            }
        }
        Eigen::AMDOrdering<int>::PermutationType order;
        Eigen::AMDOrdering<int>()(matrix_of(rows_.size(), rows_.size(), pattern), order);
        std::vector<Row> ordered;
        for (const int row : order.indices()) ordered.push_back(rows_[row]);
        rows_ = std::move(ordered);
        number_rows();
    }

    /// Zeros are stored, so that all views have one pattern.
    void add_view(const Views& views, std::size_t view, std::span<const std::int32_t> labels, std::span<int> row_of) {
        const Graph& graph = views.graph();
        Entries upper;
        Entries seeds;
        for (const auto& [vertex, component] : rows_) {
            const int row = row_of[vertex];
            upper.emplace_back(row, row, views.diagonal(vertex)[view]);
            for (std::uint64_t arc = graph.offsets[vertex]; arc < graph.offsets[vertex + 1]; ++arc) {
                const std::uint32_t neighbour = graph.targets[arc];
                if (labels[neighbour] >= 0) {
                    const auto column =
                        std::ranges::lower_bound(component->bins, labels[neighbour]) - component->bins.begin();
                    seeds.emplace_back(row, static_cast<int>(column), views.coupling(arc)[view]);
                } else if (row_of[neighbour] > row) {
                    upper.emplace_back(row, row_of[neighbour], -views.coupling(arc)[view]);
                }
            }
        }
        laplacians_.push_back(matrix_of(rows_.size(), rows_.size(), upper));
        seeds_.push_back(matrix_of(rows_.size(), columns(), seeds));
    }

    std::span<const Component> components_;
    std::vector<Row> rows_;
    std::vector<Sparse> laplacians_;  ///< The upper triangle of each view's L_uu.
    std::vector<Sparse> seeds_;       ///< Each view's -L_ul Y_l.
    Eigen::SimplicialLDLT<Sparse, Eigen::Upper, Eigen::NaturalOrdering<int>> factor_;
    double work_ = 0;
};

DirectSolver::DirectSolver(const Views& views, std::span<const std::int32_t> labels, std::vector<Component> components,
                           double work_per_vertex)
    : components_(std::move(components)) {
    constexpr std::size_t kBlockRows = 1024;
    std::ranges::stable_sort(components_, {}, [](const Component& component) { return component.bins.size(); });
    std::vector<std::span<const Component>> groups;
    for (std::size_t first = 0, last = 0; first < components_.size(); first = last) {
        std::size_t rows = components_[last++].vertices.size();
        while (last < components_.size() && (rows += components_[last].vertices.size()) <= kBlockRows &&
               components_[last].bins.size() <= 2 * components_[first].bins.size()) {
            ++last;
        }
        groups.emplace_back(&components_[first], last - first);
    }

    std::vector<int> row_of(labels.size());
    blocks_.resize(groups.size());
    parallel_for(groups.size(), [&](std::size_t i) {
        auto block = std::make_unique<Block>(groups[i]);
        if (block->prepare(views, labels, work_per_vertex, row_of)) blocks_[i] = std::move(block);
    });
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (blocks_[i]) continue;
        for (const Component& component : groups[i]) {
            declined_.append_range(component.vertices);
        }
    }
    std::erase(blocks_, nullptr);
}

DirectSolver::~DirectSolver() = default;

double DirectSolver::work() const {
    double total = 0;
    for (const auto& block : blocks_) total += block->work();
    return total;
}

void DirectSolver::solve(std::span<const double> view_weights, std::span<Verdict> verdicts,
                         std::span<double> energies) {
    std::vector<std::vector<double>> shares(blocks_.size(), std::vector<double>(energies.size()));
    parallel_for(blocks_.size(), [&](std::size_t i) { blocks_[i]->solve(view_weights, verdicts, shares[i]); });
    for (const auto& share : shares) {
        for (std::size_t view = 0; view < energies.size(); ++view) energies[view] += share[view];
    }
}

}  // namespace magloom::propagator
