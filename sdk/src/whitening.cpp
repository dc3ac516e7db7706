#include "magloom/whitening.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>

#include "magloom/large_array.hpp"
#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
#include "row_products.hpp"

namespace magloom {
namespace {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Keeps directions in which rows never vary, as when they sum to one, from being blown up.
constexpr float kRidge = 0.02F;

Eigen::Map<const RowMatrix> view(const Matrix& matrix) {
    return {matrix.values.data(), static_cast<Eigen::Index>(matrix.rows), static_cast<Eigen::Index>(matrix.columns)};
}

template <class Rows>
auto block_of(Rows& rows) {
    return RowBlock<std::remove_pointer_t<decltype(rows.data())>>{rows.data(), static_cast<std::size_t>(rows.rows()),
                                                                  static_cast<std::size_t>(rows.cols()),
                                                                  static_cast<std::size_t>(rows.outerStride())};
}

RowMatrix times_transposed(const RowMatrix& left, const RowMatrix& right) {
    RowMatrix product = RowMatrix::Zero(left.rows(), right.rows());
    add_row_products(block_of(left), block_of(right), block_of(product));
    return product;
}

/// Calls body(first, count) for blocks of rows or columns, a cache line wide, on all threads.
template <class Body>
void in_blocks(Eigen::Index total, Body body) {
    parallel_chunks(total, 16, [&](std::size_t begin, std::size_t end) {
        body(static_cast<Eigen::Index>(begin), static_cast<Eigen::Index>(end - begin));
    });
}

/// Adds v v' to the lower triangle of `sum`, for `count` vectors, where fill(index, v) writes one.
template <class Fill>
void add_scatter(std::size_t count, RowMatrix& sum, Fill fill) {
    // No power of two, or the rows would compete for the same places in the cache.
    constexpr std::size_t kAtOnce = 720;
    // It starts on a cache line, so no two blocks share one.
    LargeArray<float> storage(sum.rows() * kAtOnce);
    Eigen::Map<RowMatrix> vectors(storage.data(), sum.rows(), kAtOnce);
    for (std::size_t done = 0; done < count; done += kAtOnce) {
        const auto width = static_cast<Eigen::Index>(std::min(kAtOnce, count - done));
        in_blocks(width, [&](Eigen::Index first, Eigen::Index some) {
            Eigen::MatrixXf block(sum.rows(), some);
            for (Eigen::Index i = 0; i < some; ++i) fill(done + first + i, block.col(i));
            vectors.middleCols(first, some) = block;
        });
        const RowBlock<const float> filled{storage.data(), storage.size() / kAtOnce, static_cast<std::size_t>(width),
                                           kAtOnce};
        add_row_products(filled, filled, block_of(sum), Wanted::lower);
    }
}

/// L^-1, where the lower triangle of `covariance` is that of L L'. Taken by halves, the work is nearly all in products.
RowMatrix inverse_root(const RowMatrix& covariance) {
    constexpr Eigen::Index kSmall = 64;
    const Eigen::Index size = covariance.rows(), top = size / 2, bottom = size - top;
    if (size <= kSmall) return covariance.llt().matrixL().solve(RowMatrix::Identity(size, size));
    const RowMatrix upper = inverse_root(covariance.topLeftCorner(top, top));
    const RowMatrix corner = times_transposed(covariance.bottomLeftCorner(bottom, top), upper);
    const RowMatrix lower =
        inverse_root(covariance.bottomRightCorner(bottom, bottom) - times_transposed(corner, corner));
    RowMatrix inverse(size, size);
    inverse << upper, RowMatrix::Zero(top, bottom),
        -times_transposed(lower, times_transposed(upper.transpose(), corner)), lower;
    return inverse;
}

RowMatrix transposed(const RowMatrix& matrix) {
    RowMatrix result(matrix.cols(), matrix.rows());
    in_blocks(result.rows(), [&](Eigen::Index first, Eigen::Index count) {
        result.middleRows(first, count) = matrix.middleCols(first, count).transpose();
    });
    return result;
}

/// Orthonormal rows that span the `count` leading eigenvectors of a symmetric matrix, by subspace iteration. With many
/// columns and few axes wanted, that is several times as fast as finding them all.
template <class TimesMatrix>
RowMatrix leading_subspace(Eigen::Index columns, Eigen::Index count, TimesMatrix times_matrix) {
    constexpr Eigen::Index kSpareAxes = 16;
    constexpr int kIterations = 5;
    Random random(1);
    RowMatrix basis(std::min(count + kSpareAxes, columns), columns);
    for (float& value : basis.reshaped<Eigen::RowMajor>()) value = static_cast<float>(random.uniform() - 0.5);
    for (int iteration = 0; iteration < kIterations; ++iteration) {
        const Eigen::HouseholderQR<Eigen::MatrixXf> factors(times_matrix(basis).transpose());
        in_blocks(basis.rows(), [&](Eigen::Index first, Eigen::Index height) {
            // Later reflections leave these columns alone.
            Eigen::MatrixXf axes = Eigen::MatrixXf::Identity(columns, columns).middleCols(first, height);
            axes.applyOnTheLeft(factors.householderQ().setLength(first + height));
            basis.middleRows(first, height) = axes.transpose();
        });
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
    const Eigen::VectorXf shares = (weights / total_weight).cast<float>();
    Eigen::VectorXf centre(columns);
    in_blocks(columns, [&](Eigen::Index first, Eigen::Index count) {
        centre.segment(first, count) = means.middleRows(first, count) * shares;
    });

    const auto offset = [&](std::size_t row, const auto& mean) {
        return std::sqrt(precisions[row]) * (data.row(static_cast<Eigen::Index>(row)).transpose() - mean);
    };
    RowMatrix within = RowMatrix::Zero(columns, columns);
    add_scatter(grouped.size(), within, [&](std::size_t index, auto vector) {
        vector = offset(grouped[index], means.col(groups[grouped[index]] + 1));
    });
    RowMatrix total = within;
    add_scatter(loose.size() + group_count, total, [&](std::size_t index, auto vector) {
        if (index < loose.size()) {
            vector = offset(loose[index], centre);
        } else {
            const auto slot = static_cast<Eigen::Index>(index - loose.size() + 1);
            vector = static_cast<float>(std::sqrt(weights[slot])) * (means.col(slot) - centre);
        }
    });

    total.triangularView<Eigen::StrictlyUpper>() = transposed(total);
    total /= static_cast<float>(total_weight);

    const auto freedom = static_cast<float>(std::ssize(grouped) - (weights.tail(group_count).array() > 0).count());
    const auto prior_rows = static_cast<float>(columns);
    within.diagonal().array() += prior_rows * static_cast<float>(options.prior_variance);
    within /= freedom + prior_rows;
    within.diagonal().array() += kRidge * within.diagonal().mean();

    // With within = L L', the axes are L'^-1 times the leading eigenvectors of L^-1 total L'^-1.
    const RowMatrix inverse = inverse_root(within);
    const RowMatrix inverse_transposed = transposed(inverse);
    const auto times_whitened = [&](const RowMatrix& vectors) {
        return times_transposed(times_transposed(times_transposed(vectors, inverse_transposed), total), inverse);
    };
    const Eigen::Index count = std::min(static_cast<Eigen::Index>(options.dimensions), columns);
    const RowMatrix basis = leading_subspace(columns, count, times_whitened);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(times_transposed(basis, times_whitened(basis)));
    const RowMatrix axes =
        times_transposed(times_transposed(solver.eigenvectors().transpose(), basis.transpose()), inverse_transposed);

    Whitening whitening{{centre.begin(), centre.end()}, Matrix(count, rows.columns), {}};
    for (std::size_t axis = 0; axis < whitening.axes.rows; ++axis) {
        const Eigen::Index source = axes.rows() - 1 - static_cast<Eigen::Index>(axis);
        std::ranges::copy(axes.row(source), whitening.axes.row(axis).begin());
        whitening.variances.push_back(std::max(solver.eigenvalues()[source], 0.0F));
    }
    return whitening;
}

Matrix Whitening::apply(const Matrix& rows) const {
    constexpr std::size_t kChunkRows = 256;
    Matrix mapped(rows.rows, axes.rows);
    const Eigen::Map<const Eigen::RowVectorXf> origin(centre.data(), std::ssize(centre));
    parallel_chunks(rows.rows, kChunkRows, [&](std::size_t begin, std::size_t end) {
        const auto count = static_cast<Eigen::Index>(end - begin);
        const RowMatrix centred = view(rows).middleRows(static_cast<Eigen::Index>(begin), count).rowwise() - origin;
        add_row_products(block_of(centred), {axes.values.data(), axes.rows, axes.columns, axes.columns},
                         {mapped.row(begin).data(), end - begin, mapped.columns, mapped.columns});
    });
    return mapped;
}

}  // namespace magloom
