#pragma once

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/context.hpp"

namespace magloom::composition {

/// The share of each canonical k-mer among a sequence's k-mers: 32 columns for k = 3, and 136 for k = 4. A column is
/// named by the alphabetically first of its two strands, and the columns are in that order.
/// A sequence without a k-mer has a missing row, as has one that is in no group of `among`.
Matrix composition_profiles(const Reads& reads, unsigned k, const Labels* among = nullptr, Context* progress = nullptr);

/// The same, with a row for each group, over all of its sequences.
Matrix pooled_profiles(const Reads& reads, const Labels& groups, unsigned k);

}  // namespace magloom::composition
