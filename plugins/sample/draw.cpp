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
        const double log_weight = length_bias * std::log(std::max(1U, lengths[row]));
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

Matrix bases_represented(const Labels& among, const Labels& drawn, std::span<const std::uint32_t> lengths) {
    double total = 0;
    for (std::size_t row = 0; row < among.size(); ++row) total += among.groups[row] == Labels::kNone ? 0 : lengths[row];
    const auto each = static_cast<float>(total / static_cast<double>(std::ranges::count(drawn.groups, 0)));
    Matrix bases(drawn.size(), 1, Matrix::kMissing);
    for (std::size_t row = 0; row < drawn.size(); ++row) {
        if (drawn.groups[row] == 0) bases(row, 0) = each;
    }
    return bases;
}

void thin(Labels& drawn, Matrix& bases, std::span<const std::uint32_t> lengths, const Matrix& depth, double max_depth,
          std::uint64_t seed) {
    // A tiny, abundant genome must keep enough reads to form a cluster.
    constexpr double kLeastKept = 0.2;
    const auto members = drawn.members();
    if (members.empty()) return;
    double sampled = 0, represented = 0;
    for (const std::uint32_t row : members[0]) {
        sampled += lengths[row];
        represented += bases(row, 0);
    }
    Random random(seed);
    for (const std::uint32_t row : members[0]) {
        const double sample_depth = depth(row, 0) * sampled / represented;
        const double kept = sample_depth > max_depth ? std::max(kLeastKept, max_depth / sample_depth) : 1;
        if (random.uniform() < kept) {
            bases(row, 0) /= static_cast<float>(kept);
        } else {
            drawn.groups[row] = Labels::kNone;
            bases(row, 0) = Matrix::kMissing;
        }
    }
}

}  // namespace magloom::sample
