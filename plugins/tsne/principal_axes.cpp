#include "principal_axes.hpp"

#include <Eigen/Eigenvalues>

namespace magloom::tsne {

Matrix onto_principal_axes(const Matrix& points) {
    using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    Eigen::MatrixXd centred =
        Eigen::Map<const RowMajor>(points.values.data(), points.rows, points.columns).cast<double>();
    centred.rowwise() -= centred.colwise().mean().eval();
    // The rows span no more axes than their number, so the smaller of the two products gives them all.
    const bool wide = points.columns > points.rows;
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(wide ? Eigen::MatrixXd(centred * centred.transpose())
                                                                     : Eigen::MatrixXd(centred.transpose() * centred));
    const double spread = std::sqrt(solver.eigenvalues().maxCoeff() / static_cast<double>(points.rows));

    Matrix turned(points.rows, std::min(points.rows, points.columns));
    if (spread > 0) {
        const Eigen::MatrixXd axes = solver.eigenvectors().rowwise().reverse() / spread;
        Eigen::Map<RowMajor> result(turned.values.data(), turned.rows, turned.columns);
        if (wide) {
            result = (axes * solver.eigenvalues().reverse().cwiseMax(0).cwiseSqrt().asDiagonal()).cast<float>();
        } else {
            result = (centred * axes).cast<float>();
        }
    }
    return turned;
}

}  // namespace magloom::tsne
