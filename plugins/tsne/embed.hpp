#pragma once

#include <cstdint>
#include <functional>

#include "magloom/artifacts/matrix.hpp"

namespace magloom::tsne {

struct Settings {
    double perplexity = 30;
    int early_iterations = 150;
    float early_exaggeration = 12;
    int iterations = 600;
    float exaggeration = 1;
    float angle = 0.5F;
    std::uint64_t seed = 1;
};

/// A two-column map of the rows, which must all be finite. Calls `tick` after each iteration.
Matrix embed(const Matrix& points, const Settings& settings, const std::function<void()>& tick);

}  // namespace magloom::tsne
