#include "draw.hpp"

#include <algorithm>

#include "magloom/random.hpp"

namespace magloom::sample {

// Each row waits an exponential time at a rate of its weight, and the first to arrive are drawn.
Labels draw(const Labels& among, std::size_t count, std::span<const std::uint32_t> lengths, double length_bias,
            std::uint64_t seed) {
    Random random(seed);
    std::vector<std::pair<float, std::uint32_t>> arrivals;
    for (std::uint32_t row = 0; row < among.size(); ++row) {
        if (among.groups[row] == Labels::kNone) continue;
        const double log_weight = lengths.empty() ? 0 : length_bias * std::log(std::max(1U, lengths[row]));
        arrivals.emplace_back(std::log(-std::log(random.uniform())) - log_weight, row);
    }
    if (count < arrivals.size()) {
        std::ranges::nth_element(arrivals, arrivals.begin() + static_cast<std::ptrdiff_t>(count));
        arrivals.resize(count);
    }
    Labels drawn(among.size());
    for (const auto& [time, row] : arrivals) drawn.groups[row] = 0;
    return drawn;
}

}  // namespace magloom::sample
