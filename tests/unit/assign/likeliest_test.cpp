#include "likeliest.hpp"

#include "support/blobs.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::assign;

namespace {

/// The logarithm of equation 1 of the MetaBCC-LR paper.
double log_density(const View& view, std::size_t item, std::size_t bin) {
    double sum = 0;
    for (std::size_t column = 0; column < view.points->columns; ++column) {
        const double gap = (*view.points)(item, column) - (*view.means)(bin, column);
        const double variance = (*view.variances)(bin, column);
        sum -= gap * gap / (2 * variance) + std::log(2 * std::numbers::pi * variance) / 2;
    }
    return sum;
}

Matrix column_of(std::vector<float> values) {
    Matrix matrix(values.size(), 1);
    matrix.values = std::move(values);
    return matrix;
}

}  // namespace

TEST_CASE("each item goes where the product of the densities is greatest") {
    const std::size_t bins = GENERATE(1, 5, 19);
    std::vector<Matrix> matrices;
    for (const std::size_t columns : {3, 7}) {
        matrices.push_back(test::blobs(100, columns, 1, columns));
        matrices.push_back(test::blobs(bins, columns, 1, columns));
        matrices.push_back(test::blobs(bins, columns, bins, 2));
        for (float& variance : matrices.back().values) variance = 0.5F + std::abs(variance) / 10;
    }
    const std::vector<View> views{{&matrices[0], &matrices[1], &matrices[2]},
                                  {&matrices[3], &matrices[4], &matrices[5]}};
    test::for_each_vector_target([&] {
        const Labels labels = likeliest(views);
        for (std::size_t item = 0; item < 100; ++item) {
            const auto joint = [&](auto bin) {
                return log_density(views[0], item, bin) + log_density(views[1], item, bin);
            };
            for (std::size_t bin = 0; bin < bins; ++bin) REQUIRE(joint(bin) <= joint(labels.groups[item]));
        }
    });
}

TEST_CASE("confidence is even between two bins, and missing rows take no part") {
    const Matrix points = column_of({-0.001F, 30, Matrix::kMissing});
    const Matrix means = column_of({-30, Matrix::kMissing, 30}), variances = column_of({1, Matrix::kMissing, 1});
    const Labels labels = likeliest(std::vector<View>{{&points, &means, &variances}});
    CHECK(labels.groups == std::vector{0, 2, Labels::kNone});
    CHECK(labels.confidence[0] == Approx(0.5).margin(0.01));
    CHECK(labels.confidence[1] == 1);
    CHECK(labels.reason(2) == "no profile");

    const Matrix none(0, 1);
    CHECK(likeliest(std::vector<View>{{&points, &none, &none}}).reason(0) == "no cluster to join");
}
