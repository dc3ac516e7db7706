#pragma once

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::gaussian {

struct JoinRules {
    double distance = 0.9;        ///< Clusters closer than this are one genome.
    double min_genome = 500'000;  ///< A small cluster that stands for fewer bases is a fragment of some genome.
};

/// Rejoins clusters of sampled reads that are pieces of one genome, and drops fragments that are near none.
/// The distance between two clusters combines the separation of their compositions and the log ratio of their depths.
/// `total_bases` is the size of the whole data set, for which the clustered reads stand.
Labels join_pieces(const Labels& clusters, const Matrix& composition, const Matrix& depth, double total_bases,
                   const JoinRules& rules);

}  // namespace magloom::gaussian
