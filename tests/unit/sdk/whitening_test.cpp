#include "magloom/whitening.hpp"

#include "magloom/random.hpp"
#include "support/catch.hpp"

using namespace magloom;

TEST_CASE("whitening finds the quiet direction that parts two groups, and scales it to their scatter") {
    // Noise of 5 along (1, 1, 0) hides a gap of 4 along (1, -1, 0), where the noise is 2 at precision 1.
    constexpr std::size_t kRows = 6000;
    Random random(1);
    Matrix rows(kRows + 1, 3, Matrix::kMissing);
    std::vector<float> precisions(kRows + 1);
    std::vector<std::int32_t> groups(kRows + 1, -1);
    for (std::size_t row = 0; row < kRows; ++row) {
        groups[row] = static_cast<std::int32_t>(row % 2);
        precisions[row] = row % 3 == 0 ? 4 : 1;
        const double scale = 1 / std::sqrt(precisions[row]);
        const double loud = 5 * scale * random.normal();
        const double quiet = 2 * scale * random.normal() + 4 * groups[row];
        rows(row, 0) = static_cast<float>(loud + quiet);
        rows(row, 1) = static_cast<float>(loud - quiet);
        rows(row, 2) = static_cast<float>(3 * scale * random.normal());
    }
    const Whitening whitening = learn_whitening(rows, precisions, groups, {.dimensions = 2, .prior_variance = 1});
    const Matrix mapped = whitening.apply(rows);
    REQUIRE(mapped.columns == 2);
    CHECK_FALSE(mapped.has_row(kRows));

    double gap = 0;
    for (std::size_t row = 0; row < kRows; ++row) gap += (groups[row] == 0 ? -2.0 : 2.0) * mapped(row, 0) / kRows;
    CHECK(std::abs(gap) == Approx(2).epsilon(0.07));
    // Half the gap, squared, plus the scatter at the mean precision of 2.
    CHECK(whitening.variances[0] == Approx(1 + 0.5).epsilon(0.1));
    CHECK(whitening.variances[1] == Approx(0.5).epsilon(0.1));
}

TEST_CASE("among many columns whose noise is entangled, the axes are those of the worked answer") {
    // A column is its own noise plus half of the column before. One column's own part also holds the groups' gap.
    constexpr std::size_t kRows = 20'000, kColumns = 131, kParting = 65;
    Random random(1);
    Matrix rows(kRows, kColumns);
    std::vector<std::int32_t> groups(kRows);
    for (std::size_t row = 0; row < kRows; ++row) {
        groups[row] = static_cast<std::int32_t>(row % 2);
        for (std::size_t column = 0; column < kColumns; ++column) {
            const float inherited = column == 0 ? 0 : 0.5F * rows(row, column - 1);
            rows(row, column) =
                inherited + static_cast<float>(random.normal() + (column == kParting ? 6 * groups[row] : 0));
        }
    }
    const Whitening whitening =
        learn_whitening(rows, std::vector<float>(kRows, 1), groups, {.dimensions = 3, .prior_variance = 1});
    CHECK(whitening.variances[0] == Approx(9 + 1).epsilon(0.06));
    CHECK(whitening.variances[1] == Approx(1).epsilon(0.06));
    // The axis undoes the entangling: it is that column less half of the one before.
    const float sign = whitening.axes(0, kParting) > 0 ? 1 : -1;
    for (std::size_t column = 0; column < kColumns; ++column) {
        const double expected = column == kParting ? 1 : column + 1 == kParting ? -0.5 : 0;
        CHECK(sign * whitening.axes(0, column) == Approx(expected).margin(0.06));
    }
}

TEST_CASE("without groups, whitening scales by the prior") {
    Matrix rows(2, 1);
    rows.values = {0, 6};
    const std::vector<float> precisions{1, 1};
    const std::vector<std::int32_t> groups{-1, -1};
    const Matrix mapped = learn_whitening(rows, precisions, groups, {.dimensions = 5, .prior_variance = 9}).apply(rows);
    CHECK(std::abs(mapped(1, 0) - mapped(0, 0)) == Approx(2).epsilon(0.02));
}
