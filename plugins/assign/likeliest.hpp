#pragma once

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/matrix.hpp"

namespace magloom::assign {

/// One kind of feature: a row of `points` for each item, and a row of `means` and of `variances` for each bin.
struct View {
    const Matrix* points;
    const Matrix* means;
    const Matrix* variances;
};

/// Puts each item into the bin under whose Gaussians, multiplied over all columns of all views, it is likeliest.
/// An item or a bin whose row is missing in any view takes no part.
Labels likeliest(std::span<const View> views);

}  // namespace magloom::assign
