#pragma once

#include "magloom/artifacts/matrix.hpp"

namespace magloom::tsne {

/// The rows turned onto their principal axes, widest first, and scaled so that the first has unit variance.
/// Distances keep their ratios. Rows that are all equal become zeros. There are no more axes than rows.
Matrix onto_principal_axes(const Matrix& points);

}  // namespace magloom::tsne
