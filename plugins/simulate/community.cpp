#include "community.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "magloom/kmers.hpp"

namespace magloom::simulate {
namespace {

std::string markov_sequence(std::size_t length, Random& random) {
    constexpr unsigned kWord = 4;
    constexpr double kSpread = 0.35;  // Of a word's log odds. Genera of bacteria differ about this much.
    const double gc = 0.3 + 0.4 * random.uniform();
    std::array<double, kmer_mask(kWord) + 1> weights{};
    for (std::uint64_t word = 0; word < weights.size(); ++word) {
        // As in real genomes, a word is about as common as its reverse complement.
        const std::uint64_t first = canonical(word, kWord);
        weights[word] = first < word ? weights[first] : std::exp(kSpread * random.normal());
    }
    std::string bases(length, ' ');
    std::uint64_t context = 0;
    for (char& letter : bases) {
        std::array<double, 4> cumulative{};
        double total = 0;
        for (std::uint64_t base = 0; base < 4; ++base) {
            cumulative[base] = total +=
                weights[context | base << (2 * kWord - 2)] * (base == 1 || base == 2 ? gc : 1 - gc);
        }
        const std::uint64_t base = std::ranges::lower_bound(cumulative, random.uniform() * total) - cumulative.begin();
        letter = "ACGT"[base];
        context = (context | base << (2 * kWord - 2)) >> 2;
    }
    return bases;
}

}  // namespace

std::vector<Genome> invent_genomes(std::size_t count, std::size_t length, double least_depth, double most_depth,
                                   Random& random) {
    std::vector<Genome> genomes;
    for (std::size_t i = 0; i < count; ++i) {
        const double rank = count == 1 ? 1 : static_cast<double>(i) / static_cast<double>(count - 1);
        genomes.push_back({fmt::format("genome_{}", i + 1), markov_sequence(length, random),
                           least_depth * std::pow(most_depth / least_depth, rank)});
    }
    return genomes;
}

std::string other_strand(std::string bases) {
    std::ranges::reverse(bases);
    for (char& letter : bases) letter = "TGAC"[letter >> 1 & 3];  // Bits 1-2 of A, C, T and G count from 0 to 3.
    return bases;
}

}  // namespace magloom::simulate
