#include "scores.hpp"

#include <algorithm>
#include <map>

namespace magloom::evaluate {
namespace {

/// How much of each genome is in each bin, counted in sequences or in bases. Only cells above 0 are kept.
struct Contingency {
    Contingency(std::span<const Placement> placements, bool by_base) {
        for (const Placement& placement : placements) {
            const std::uint64_t amount = by_base ? placement.length : 1;
            everything += amount;
            genome_sizes[placement.genome] += amount;
            if (placement.bin >= 0) cells[{placement.bin, placement.genome}] += amount;
        }
        for (const auto& [place, amount] : cells) {
            binned += amount;
            bins[place.first].add(place.second, amount);
            genomes[place.second].add(place.first, amount);
        }
    }

    /// The binned part of a row or column.
    struct Margin {
        std::uint64_t total = 0;
        std::uint64_t largest = 0;
        std::int32_t largest_at = 0;

        void add(std::int32_t at, std::uint64_t amount) {
            total += amount;
            if (amount <= largest) return;
            largest = amount;
            largest_at = at;
        }
    };

    std::map<std::pair<std::int32_t, std::int32_t>, std::uint64_t> cells;
    std::map<std::int32_t, Margin> bins;
    std::map<std::int32_t, Margin> genomes;
    std::map<std::int32_t, std::uint64_t> genome_sizes;
    std::uint64_t binned = 0;
    std::uint64_t everything = 0;
};

double percent(std::uint64_t part, std::uint64_t whole) {
    return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

double pairs(std::uint64_t count) { return static_cast<double>(count) * (static_cast<double>(count) - 1) / 2; }

Metrics metrics_of(const Contingency& table) {
    if (table.binned == 0) return {};
    Metrics metrics{.binned = percent(table.binned, table.everything)};
    if (table.binned < 2) return metrics;
    double cell_pairs = 0;
    double bin_pairs = 0;
    double genome_pairs = 0;
    std::uint64_t in_main_genome = 0;
    std::uint64_t in_main_bin = 0;
    for (const auto& [place, amount] : table.cells) cell_pairs += pairs(amount);
    for (const auto& [bin, margin] : table.bins) {
        bin_pairs += pairs(margin.total);
        in_main_genome += margin.largest;
    }
    for (const auto& [genome, margin] : table.genomes) {
        genome_pairs += pairs(margin.total);
        in_main_bin += margin.largest;
    }
    metrics.precision = percent(in_main_genome, table.binned);
    metrics.recall = percent(in_main_bin, table.everything);
    metrics.f1 = 2 * metrics.precision * metrics.recall / (metrics.precision + metrics.recall);
    // Equal partitions score 100 also where the formula is 0/0, as with one bin of one genome.
    const bool same_partition = table.cells.size() == table.bins.size() && table.cells.size() == table.genomes.size();
    const double chance = bin_pairs * (genome_pairs / pairs(table.binned));
    metrics.ari = same_partition ? 100 : 100 * (cell_pairs - chance) / ((bin_pairs + genome_pairs) / 2 - chance);
    return metrics;
}

}  // namespace

Scores score(std::span<const Placement> placements) {
    constexpr std::uint64_t kComplete = 90;
    constexpr std::uint64_t kPure = 95;
    const bool has_lengths = !std::ranges::contains(placements, 0U, &Placement::length);
    const Contingency sequences(placements, false);
    const Contingency weighed(placements, has_lengths);
    Scores scores;
    scores.by_sequence = metrics_of(sequences);
    if (has_lengths) scores.by_base = metrics_of(weighed);
    scores.genomes = sequences.genome_sizes.size();
    for (const auto& [bin, margin] : weighed.bins) {
        const std::uint64_t genome_size = weighed.genome_sizes.at(margin.largest_at);
        scores.bins.push_back({bin, margin.largest_at, sequences.bins.at(bin).total, has_lengths ? margin.total : 0,
                               percent(margin.largest, margin.total), percent(margin.largest, genome_size)});
        const std::uint64_t held = 100 * margin.largest;
        if (held >= kComplete * genome_size && held >= kPure * margin.total) ++scores.recovered;
    }
    std::ranges::stable_sort(scores.bins, std::greater<>(),
                             [](const BinScore& bin) { return std::pair(bin.bases, bin.sequences); });
    return scores;
}

}  // namespace magloom::evaluate
