#pragma once

#include <algorithm>
#include <cstdint>

namespace magloom::propagator {

/// What is kept of a vertex's row of the matrix F, which is never stored whole.
struct Verdict {
    std::int32_t bin = -1;  ///< The one with the highest score; negative if none has any.
    double best = 0;
    double second = 0;
    double total = 0;

    void add(std::int32_t candidate, double score) {
        total += score;
        second = std::max(second, std::min(best, score));
        if (score <= best) return;
        best = score;
        bin = candidate;
    }

    /// True if only rounding sets the two highest scores apart.
    bool is_tie() const { return bin >= 0 && best - second <= 1e-6 * best; }
};

}  // namespace magloom::propagator
