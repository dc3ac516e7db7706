#pragma once

#include "contents.hpp"

namespace magloom::report {

/// No figure has many more dots than this, however many items there are.
inline constexpr std::size_t kMostDots = 8'000;

/// The first two columns of `points`, in a panel for each group of `panels` if that is given.
Figure map_figure(const Matrix& points, const Labels* panels);

/// GC against depth, or against length if there is no depth. Long sequences and small bins get more of the dots.
Figure gc_figure(const Run& run);

}  // namespace magloom::report
