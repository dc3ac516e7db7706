#include "histogram.hpp"

#include <map>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::coverage;

namespace {

constexpr unsigned kK = 11;

KmerCounts counts_of(const Reads& reads) {
    std::vector<std::uint32_t> slots;
    reads.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            for_each_kmer(batch[i], kK, [&](auto kmer, auto, auto) { slots.push_back(kmer_slot(kmer, kK)); });
        }
    });
    return {kK, slots};
}

/// So many k-mers of each count.
float depth_of(const std::map<std::uint16_t, std::size_t>& spectrum) {
    std::vector<std::uint16_t> counts;
    for (const auto& [count, kmers] : spectrum) counts.resize(counts.size() + kmers, count);
    return estimate_depth(counts);
}

}  // namespace

TEST_CASE("a count falls into its bar, the highest into the last, and a read without k-mers is missing") {
    Random random(1);
    std::vector<std::string> sequences{"ACGT"};
    for (const std::size_t copies : {3, 4, 20})
        sequences.resize(sequences.size() + copies, test::random_dna(random, 60));
    sequences[1] = test::reverse_complement(sequences[1]);
    const Reads reads = Reads::from_strings(sequences);
    const unsigned stride = GENERATE(1, 8);
    const Matrix shares = coverage_histograms(reads, counts_of(reads), {3, 3, stride}).histograms;
    CHECK_FALSE(shares.has_row(0));
    CHECK(shares.select(std::vector{1U, 4U, 8U}).values == std::vector<float>{1, 0, 0, 0, 1, 0, 0, 0, 1});
}

TEST_CASE("bars narrow for shallow data, and never grow past the paper's") {
    const auto [depth, width] = GENERATE(table<std::size_t, unsigned>({{1, 1}, {100, 4}, {900, 10}}));
    Random random(2);
    const Reads reads = Reads::from_strings(std::vector(depth, test::random_dna(random, 60)));
    CHECK(fitting_width(reads, counts_of(reads), 32) == width);
}

TEST_CASE("depth is not misled by errors, repeats or k-mers of other genomes") {
    CHECK(depth_of({{31, 64}}) == 30);
    CHECK(depth_of({{1, 64}}) == 1);
    // With half the k-mers sound, 30 other sound copies mean 60 other reads.
    CHECK(depth_of({{1, 32}, {31, 32}}) == 60);
    CHECK(depth_of({{1, 10}, {3, 20}, {4, 18}, {101, 16}}) == 400);
    CHECK(depth_of({{5, 48}, {20, 4}, {60, 6}, {200, 6}}) == 4);
}
