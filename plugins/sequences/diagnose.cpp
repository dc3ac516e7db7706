#include "diagnose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "magloom/kmers.hpp"

namespace magloom::sequences {
namespace {

/// Lengths at the 10th, 50th, 90th and 99th percentile, from an even sample.
std::array<std::uint32_t, 4> length_percentiles(const Items& items) {
    std::vector<std::uint32_t> lengths;
    for (std::size_t i = 0; i < items.size(); i += 1 + items.size() / 10'000) lengths.push_back(items.lengths[i]);
    std::ranges::sort(lengths);
    const auto at = [&](std::size_t percent) { return lengths[lengths.size() * percent / 100]; };
    return {at(10), at(50), at(90), at(99)};
}

bool look_like_contigs(const Items& items) {
    if (std::ranges::any_of(items.error_rates, [](float rate) { return !std::isnan(rate); })) return false;
    constexpr std::array kAssemblerPrefixes{"NODE_", "contig", "scaffold", "edge_", "ctg", "utg", "ptg", "tig0"};
    const std::string_view name = items.names[0];
    const bool is_megahit_name =
        name.starts_with('k') && name.find_first_not_of("0123456789", 1) == name.find('_') && name.contains('_');
    if (is_megahit_name ||
        std::ranges::any_of(kAssemblerPrefixes, [&](auto prefix) { return name.starts_with(prefix); })) {
        return true;
    }
    constexpr std::uint32_t kLongerThanMostReads = 200'000;
    std::uint64_t in_long_ones = 0;
    for (const auto length : items.lengths) in_long_ones += length > kLongerThanMostReads ? length : 0;
    return 3 * in_long_ones > items.total_length();
}

/// Amplicons share a gene's conserved k-mers. The ends are left out, since all reads share their adapters.
bool share_one_locus(const Reads& reads) {
    constexpr unsigned kSize = 17;
    constexpr std::uint32_t kAdapterRoom = 150;
    constexpr std::size_t kSampled = 200;
    std::vector<std::uint64_t> kmers;
    const std::size_t sampled = std::min(kSampled, reads.size());
    ReadCursor cursor(reads);
    for (std::size_t i = 0; i < sampled; ++i) {
        const PackedSequence read = cursor[(reads.size() - sampled) / 2 + i];
        const auto first = static_cast<std::ptrdiff_t>(kmers.size());
        for_each_kmer(read, kSize, [&](std::uint64_t forward, std::uint64_t reverse, std::uint32_t position) {
            if (position >= kAdapterRoom && position + kAdapterRoom < read.length)
                kmers.push_back(std::min(forward, reverse));
        });
        std::sort(kmers.begin() + first, kmers.end());
        kmers.erase(std::unique(kmers.begin() + first, kmers.end()), kmers.end());
    }
    std::ranges::sort(kmers);
    const std::size_t many = std::max<std::size_t>(sampled / 3, 10);
    for (std::size_t i = many; i < kmers.size(); ++i) {
        if (kmers[i] == kmers[i - many]) return true;
    }
    return false;
}

}  // namespace

std::string diagnose_long_reads(const Items& items, const Reads& reads) {
    constexpr std::uint32_t kLongestShortRead = 600;
    constexpr std::uint32_t kLongestAmplicon = 6000;
    const auto [low, median, high, top] = length_percentiles(items);
    if (look_like_contigs(items)) {
        return "these look like assembled contigs, not reads; run 'magloom run bin-contigs --contigs FILE'";
    }
    if (top <= kLongestShortRead) {
        return fmt::format(
            "these look like short reads (median {} bases), which are too short to bin one by one; "
            "assemble them, and run 'magloom run bin-contigs --contigs CONTIGS --reads FILES'",
            median);
    }
    if (median <= kLongestAmplicon && high - low < median / 3 && share_one_locus(reads)) {
        return fmt::format(
            "these look like amplicons of one locus (about {} bases), which hold no genomes to bin; "
            "run a taxonomic profiler such as Emu",
            median);
    }
    return "";
}

}  // namespace magloom::sequences
