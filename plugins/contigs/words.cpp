#include "words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "magloom/kmers.hpp"

namespace magloom::contigs {
namespace {

constexpr std::size_t kCodes = 2 * kWordCount;

/// The root of each word's expected count on both strands, if each base depended on the one before it alone.
std::array<float, kCodes> expected_roots(std::span<const std::uint32_t> counts) {
    std::array<std::uint32_t, 16> starts{};
    for (std::size_t first = 0; first < kCodes; first += 16) {
        for (std::size_t pair = 0; pair < 16; ++pair) starts[pair] += counts[first + pair];
    }
    std::array<float, kCodes> roots{};
    std::array<float, 4> totals{};
    for (std::size_t pair = 0; pair < 16; ++pair) {
        roots[pair] = static_cast<float>(starts[pair] + starts[reverse_complement(pair, 2)] + 1);
        totals[pair % 4] += roots[pair];
    }
    std::array<float, 16> steps{};
    for (std::size_t pair = 0; pair < 16; ++pair) {
        steps[pair] = std::sqrt(roots[pair] / totals[pair % 4]);
        roots[pair] = std::sqrt(roots[pair]);
    }
    // Appends a base to every prefix. A comes last, because its words overwrite the prefixes.
    for (std::size_t prefixes = 16; prefixes < kCodes; prefixes *= 4) {
        for (std::size_t block = 16; block-- > 0;) {
            const std::size_t size = prefixes / 4;
            for (std::size_t i = 0; i < size; ++i) roots[block * size + i] = roots[block % 4 * size + i] * steps[block];
        }
    }
    return roots;
}

constexpr float kBiasSteps = 64;

/// By how much the mean root of a Poisson count falls short of the root of its mean, in steps of the latter.
std::vector<float> tabulate_bias() {
    constexpr int kMaxRoot = 12;
    std::vector<float> table;
    for (int step = 0; step < kMaxRoot * static_cast<int>(kBiasSteps); ++step) {
        const double root = (step + 0.5) / kBiasSteps;
        double probability = std::exp(-root * root);
        double mean_root = 0;
        for (int count = 1; count < 2 * kMaxRoot * kMaxRoot; ++count) {
            probability *= root * root / count;
            mean_root += probability * std::sqrt(count);
        }
        table.push_back(static_cast<float>(root - mean_root));
    }
    table.push_back(0);  // For all larger counts.
    return table;
}

std::vector<std::array<std::uint16_t, 2>> pair_strands() {
    std::vector<std::array<std::uint16_t, 2>> pairs;
    for (std::uint16_t code = 0; code < kCodes; ++code) {
        const auto other = static_cast<std::uint16_t>(reverse_complement(code, kWordLength));
        if (code < other) pairs.push_back({code, other});
    }
    return pairs;
}

}  // namespace

std::uint32_t root_frequencies(std::span<const std::uint32_t> counts, std::span<float> roots) {
    static const auto strands = pair_strands();
    static const auto bias = tabulate_bias();
    const std::uint32_t total = std::reduce(counts.begin(), counts.end());
    const auto expected = expected_roots(counts);
    std::array<float, kWordCount> shortfalls;
    for (std::size_t word = 0; word < kWordCount; ++word) {
        const auto [forward, reverse] = strands[word];
        roots[word] = static_cast<float>(counts[forward] + counts[reverse]);
        shortfalls[word] =
            bias[std::min<std::size_t>(static_cast<std::uint32_t>(expected[forward] * kBiasSteps), bias.size() - 1)];
    }
    // In a loop of their own, the roots are taken a vector at a time.
    const float scale = 1 / std::sqrt(static_cast<float>(std::max(total, 1U)));
    for (std::size_t word = 0; word < kWordCount; ++word)
        roots[word] = scale * (std::sqrt(roots[word]) + shortfalls[word]);
    return total;
}

}  // namespace magloom::contigs
