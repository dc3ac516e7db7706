#include "magloom/random.hpp"
#include "moments.hpp"
#include "pieces.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::gaussian;

namespace {

struct PieceSpec {
    std::size_t reads;
    float centre;  ///< Of every column, whose standard deviation is 1.
    float depth;
};

/// The group that each piece ends in, when a read stands for a megabase.
std::vector<int> joined(const std::vector<PieceSpec>& pieces, const JoinRules& rules = {}) {
    Random random(1);
    Labels clusters;
    Matrix composition(0, 8), depth(0, 1);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        clusters.groups.resize(clusters.size() + pieces[piece].reads, static_cast<int>(piece));
        depth.values.resize(clusters.size(), pieces[piece].depth);
        while (composition.values.size() < 8 * clusters.size()) {
            composition.values.push_back(pieces[piece].centre + static_cast<float>(random.normal()));
        }
    }
    composition.rows = depth.rows = clusters.size();
    const Labels result = join_pieces(clusters, composition, depth, Matrix(depth.rows, 1, 1e6), rules);
    std::vector<int> groups;
    for (const auto& members : clusters.members()) groups.push_back(result.groups[members[0]]);
    return groups;
}

}  // namespace

TEST_CASE("a worked example, with a missing row, an empty group and a constant column") {
    Matrix points(6, 2);
    points.values = {1, 7, 3, 7, Matrix::kMissing, Matrix::kMissing, 6, 7, 10, 7, 99, 99};
    Labels groups(6);
    groups.groups = {0, 0, 0, 2, 2, Labels::kNone};
    const Models models = fit(points, groups, 0.1);
    CHECK(models.means(0, 0) == 2);
    CHECK(models.means(2, 0) == 8);
    CHECK_FALSE(models.means.has_row(1));
    // The variance of 1, 3, 6 and 10 is 11.5.
    CHECK(models.variances(0, 0) == Approx(1 + 1.15));
    CHECK(models.variances(2, 0) == Approx(4 + 1.15));
    CHECK(models.variances(0, 1) > 0);
    CHECK(fit(points, Labels(6), 0.1).means.rows == 0);
}

TEST_CASE("pieces are joined only when both composition and depth agree") {
    CHECK(joined({{500, 0, 100}, {300, 0.4F, 120}, {500, 2, 100}, {500, 0, 20}}) == std::vector{0, 0, 1, 2});
    CHECK(joined({{500, 0, 100}, {300, 0.4F, 120}}, {.distance = 0}) == std::vector{0, 1});
    CHECK(joined({}).empty());
}

TEST_CASE("a fragment joins a near genome or is dropped, but a rare genome and an abundant phage stay") {
    const PieceSpec genome{1000, 0, 200}, repeat{30, 1.5F, 500}, island{30, 6, 200}, rare{30, -1.5F, 10};
    const PieceSpec phage{200, 12, 5000};
    CHECK(joined({genome, repeat, island, rare, phage}) == std::vector{0, 0, Labels::kNone, 1, 2});
    CHECK(joined({genome, repeat, island}, {.min_genome = 0}) == std::vector{0, 1, 2});
}
