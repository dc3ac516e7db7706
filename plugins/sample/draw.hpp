#pragma once

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::sample {

/// Draws `count` of the rows that are in a group, without replacement, into group 0. A row's chance at each draw is
/// in proportion to its length to the power `length_bias`.
Labels draw(const Labels& among, std::size_t count, std::span<const std::uint32_t> lengths, double length_bias,
            std::uint64_t seed);

/// One column: the bases of all rows of `among`, shared out equally among the drawn rows.
Matrix bases_represented(const Labels& among, const Labels& drawn, std::span<const std::uint32_t> lengths);

/// Leaves out drawn rows where the sample covers a genome more than `max_depth` times, and makes the rest stand for
/// them. Reads of one place have nearly equal profiles, so a deep sample falls apart into places instead of genomes.
void thin(Labels& drawn, Matrix& bases, std::span<const std::uint32_t> lengths, const Matrix& depth, double max_depth,
          std::uint64_t seed);

}  // namespace magloom::sample
