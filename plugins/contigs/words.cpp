#include "words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "magloom/kmers.hpp"

namespace magloom::contigs {
namespace {

constexpr unsigned kWordLength = 5;
constexpr std::size_t kCodes = 2 * kWordCount;
using Counts = std::array<std::uint32_t, kCodes>;

std::uint32_t count_words(const PackedSequence& sequence, std::uint32_t begin, std::uint32_t end, Counts& counts) {
    constexpr std::uint32_t kWordsInWindow = 24;
    std::uint32_t total = 0;
    for (const Stretch& stretch : sequence.stretches) {
        const std::uint32_t stop = std::min(end, stretch.end);
        for (std::uint32_t at = std::max(begin, stretch.begin); at + kWordLength <= stop; at += kWordsInWindow) {
            const std::uint32_t words = std::min(kWordsInWindow, stop - at - kWordLength + 1);
            const std::uint64_t window = sequence.window(at);
            for (std::uint32_t i = 0; i < words; ++i) ++counts[window >> (2 * i) & (kCodes - 1)];
            total += words;
        }
    }
    return total;
}

/// The root of each word's expected count on both strands, if each base depended on the one before it alone.
std::array<float, kCodes> expected_roots(const Counts& counts) {
    std::array<float, 16> starts{};
    for (std::size_t code = 0; code < kCodes; ++code) starts[code % 16] += static_cast<float>(counts[code]);
    std::array<float, kCodes> roots{};
    std::array<float, 4> totals{};
    for (std::size_t pair = 0; pair < 16; ++pair) {
        roots[pair] = starts[pair] + starts[reverse_complement(pair, 2)] + 1;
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

std::uint32_t root_frequencies(const PackedSequence& sequence, std::uint32_t begin, std::uint32_t end,
                               std::span<float> roots) {
    static const auto strands = pair_strands();
    static const auto bias = tabulate_bias();
    Counts counts{};
    const std::uint32_t total = count_words(sequence, begin, end, counts);
    const auto expected = expected_roots(counts);
    const float scale = 1 / std::sqrt(static_cast<float>(std::max(total, 1U)));
    for (std::size_t word = 0; word < kWordCount; ++word) {
        const auto [forward, reverse] = strands[word];
        const auto step = static_cast<std::uint32_t>(expected[forward] * kBiasSteps);
        const float shortfall = step < bias.size() ? bias[step] : 0;
        roots[word] = scale * (std::sqrt(static_cast<float>(counts[forward] + counts[reverse])) + shortfall);
    }
    return total;
}

}  // namespace magloom::contigs
