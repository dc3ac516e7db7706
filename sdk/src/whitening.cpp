#include "magloom/whitening.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>

#include "magloom/parallel.hpp"
#include "magloom/random.hpp"

namespace magloom {
namespace {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr std::size_t kChunkRows = 512;
/// Keeps directions in which rows never vary, as when they sum to one, from being blown up.
constexpr double kRidge = 0.02;

Eigen::Map<const RowMatrix> view(const Matrix& matrix) {
    return {matrix.values.data(), static_cast<Eigen::Index>(matrix.rows), static_cast<Eigen::Index>(matrix.columns)};
}

/// Calls body(first, count) for blocks of so many rows or columns, on all threads.
template <class Body>
void in_blocks(Eigen::Index total, Body body) {
    parallel_chunks(total, 32, [&](std::size_t begin, std::size_t end) {
        body(static_cast<Eigen::Index>(begin), static_cast<Eigen::Index>(end - begin));
    });
}

Eigen::MatrixXf product(const Eigen::MatrixXf& symmetric, const Eigen::MatrixXf& basis) {
    Eigen::MatrixXf result(basis.rows(), basis.cols());
    in_blocks(basis.rows(), [&](Eigen::Index first, Eigen::Index count) {
        result.middleRows(first, count).noalias() = symmetric.middleRows(first, count) * basis;
    });
    return result;
}

/// The lower triangle of the sum of v v' over `count` vectors, where fill(index, v) writes one.
template <class Fill>
Eigen::MatrixXd scatter(std::size_t count, Eigen::Index columns, Fill fill) {
    constexpr std::size_t kMostParts = 32;
    std::vector<Eigen::MatrixXf> parts(std::min(kMostParts, count / (2 * kChunkRows) + 1));
    parallel_for(parts.size(), [&](std::size_t part) {
        parts[part].setZero(columns, columns);
        const std::size_t end = count * (part + 1) / parts.size();
        Eigen::MatrixXf chunk;
        for (std::size_t begin = count * part / parts.size(); begin < end; begin += kChunkRows) {
            chunk.resize(columns, static_cast<Eigen::Index>(std::min(kChunkRows, end - begin)));
            for (Eigen::Index i = 0; i < chunk.cols(); ++i) fill(begin + i, chunk.col(i));
            parts[part].selfadjointView<Eigen::Lower>().rankUpdate(chunk);
        }
    });
    Eigen::MatrixXd sum(columns, columns);
    in_blocks(columns, [&](Eigen::Index first, Eigen::Index width) {
        sum.middleCols(first, width).setZero();
        for (const auto& part : parts) sum.middleCols(first, width) += part.middleCols(first, width).cast<double>();
    });
    return sum;
}

/// An orthonormal basis that holds the `count` leading eigenvectors, by subspace iteration. With many columns and few
/// axes wanted, that is several times as fast as finding them all.
Eigen::MatrixXf leading_subspace(const Eigen::MatrixXf& symmetric, Eigen::Index count) {
    constexpr Eigen::Index kSpareAxes = 16;
    constexpr int kIterations = 5;
    Random random(1);
    Eigen::MatrixXf basis(symmetric.rows(), std::min(count + kSpareAxes, symmetric.rows()));
    for (float& value : basis.reshaped()) value = static_cast<float>(random.uniform() - 0.5);
    for (int iteration = 0; iteration < kIterations; ++iteration) {
        const Eigen::HouseholderQR<Eigen::MatrixXf> factors(product(symmetric, basis));
        basis = factors.householderQ() * Eigen::MatrixXf::Identity(basis.rows(), basis.cols());
    }
    return basis;
}

}  // namespace

Whitening learn_whitening(const Matrix& rows, std::span<const float> precisions, std::span<const std::int32_t> groups,
                          const WhiteningOptions& options) {
    const auto data = view(rows);
    const Eigen::Index columns = data.cols();
    // A row in no group is a group of its own, and so adds to the scatter between groups alone.
    std::vector<std::size_t> grouped;
    std::vector<std::vector<std::size_t>> members(1);  // The first holds the rows in no group.
    for (std::size_t row = 0; row < rows.rows; ++row) {
        if (precisions[row] <= 0) continue;
        members.resize(std::max<std::size_t>(members.size(), groups[row] + 2));
        members[groups[row] + 1].push_back(row);
        if (groups[row] >= 0) grouped.push_back(row);
    }
    const std::vector<std::size_t>& loose = members[0];
    const Eigen::Index group_count = std::ssize(members) - 1;
    Eigen::MatrixXf means(columns, group_count + 1);
    Eigen::VectorXd weights = Eigen::VectorXd::Zero(group_count + 1);
    parallel_for(members.size(), [&](std::size_t group) {
        Eigen::VectorXd sum = Eigen::VectorXd::Zero(columns);
        double weight = 0;
        for (const auto row : members[group]) {
            sum += precisions[row] * data.row(static_cast<Eigen::Index>(row)).transpose().cast<double>();
            weight += precisions[row];
        }
        weights[static_cast<Eigen::Index>(group)] = weight;
        means.col(static_cast<Eigen::Index>(group)) = (sum / std::max(weight, 1e-30)).cast<float>();
    });
    const double total_weight = std::max(weights.sum(), 1e-30);
    const Eigen::VectorXf centre = means * (weights / total_weight).cast<float>();

    const auto offset = [&](std::size_t row, const auto& mean) {
        return std::sqrt(precisions[row]) * (data.row(static_cast<Eigen::Index>(row)).transpose() - mean);
    };
    Eigen::MatrixXd within = scatter(grouped.size(), columns, [&](std::size_t index, auto vector) {
        vector = offset(grouped[index], means.col(groups[grouped[index]] + 1));
    });
    const Eigen::MatrixXd total =
        within + scatter(loose.size() + group_count, columns, [&](std::size_t index, auto vector) {
            if (index < loose.size()) {
                vector = offset(loose[index], centre);
            } else {
                const auto slot = static_cast<Eigen::Index>(index - loose.size() + 1);
                vector = static_cast<float>(std::sqrt(weights[slot])) * (means.col(slot) - centre);
            }
        });

    const auto freedom = static_cast<double>(std::ssize(grouped) - (weights.tail(group_count).array() > 0).count());
    const auto prior_rows = static_cast<double>(columns);
    within.diagonal().array() += prior_rows * options.prior_variance;
    within /= freedom + prior_rows;
    within.diagonal().array() += kRidge * within.diagonal().mean();

    // With within = L L', the axes are L'^-1 times the leading eigenvectors of L^-1 total L'^-1.
    const Eigen::LLT<Eigen::MatrixXf> root(within.cast<float>());
    Eigen::MatrixXf whitened = (total / total_weight).cast<float>().eval().selfadjointView<Eigen::Lower>();
    for (int side = 0; side < 2; ++side) {
        in_blocks(columns, [&](Eigen::Index first, Eigen::Index width) {
            root.matrixL().solveInPlace(whitened.middleCols(first, width));
        });
        whitened.transposeInPlace();
    }
    const Eigen::Index count = std::min(static_cast<Eigen::Index>(options.dimensions), columns);
    const Eigen::MatrixXf basis = leading_subspace(whitened, count);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(basis.transpose() * product(whitened, basis));
    Eigen::MatrixXf axes = basis * solver.eigenvectors();
    root.matrixU().solveInPlace(axes);

    Whitening whitening{{centre.begin(), centre.end()}, Matrix(count, rows.columns), {}};
    for (std::size_t axis = 0; axis < whitening.axes.rows; ++axis) {
        const Eigen::Index source = axes.cols() - 1 - static_cast<Eigen::Index>(axis);
        std::ranges::copy(axes.col(source), whitening.axes.row(axis).begin());
        whitening.variances.push_back(std::max(solver.eigenvalues()[source], 0.0F));
    }
    return whitening;
}

Matrix Whitening::apply(const Matrix& rows) const {
    Matrix mapped(rows.rows, axes.rows);
    const Eigen::Map<const Eigen::RowVectorXf> origin(centre.data(), std::ssize(centre));
    parallel_chunks(rows.rows, kChunkRows, [&](std::size_t begin, std::size_t end) {
        const auto count = static_cast<Eigen::Index>(end - begin);
        const RowMatrix centred = view(rows).middleRows(static_cast<Eigen::Index>(begin), count).rowwise() - origin;
        Eigen::Map<RowMatrix>(mapped.row(begin).data(), count, view(axes).rows()).noalias() =
            centred * view(axes).transpose();
    });
    return mapped;
}

}  // namespace magloom
