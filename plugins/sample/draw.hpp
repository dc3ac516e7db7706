#pragma once

#include "magloom/artifacts/labels.hpp"

namespace magloom::sample {

/// Draws `count` of the rows that are in a group, without replacement, into group 0. A row's chance at each draw is
/// in proportion to its length to the power `length_bias`. `lengths` may be empty.
Labels draw(const Labels& among, std::size_t count, std::span<const std::uint32_t> lengths, double length_bias,
            std::uint64_t seed);

}  // namespace magloom::sample
