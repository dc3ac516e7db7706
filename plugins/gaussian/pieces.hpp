#pragma once

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::gaussian {

struct JoinRules {
    double distance = 0.9;        ///< Clusters closer than this are one genome.
    double min_genome = 300'000;  ///< A small cluster that stands for fewer bases is a fragment of some genome.
};

/// Rejoins clusters of sampled reads that are pieces of one genome, and drops fragments that are near none.
/// The distance between two clusters combines the separation of their compositions and the log ratio of their depths.
/// `bases` is what each sampled read stands for in the whole data set.
Labels join_pieces(const Labels& clusters, const Matrix& composition, const Matrix& depth, const Matrix& bases,
                   const JoinRules& rules);

}  // namespace magloom::gaussian
