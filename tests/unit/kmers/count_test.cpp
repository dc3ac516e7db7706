#include "count.hpp"

#include <algorithm>
#include <map>

#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

namespace {

using Counts = std::map<std::string, unsigned>;

Counts count_by_substrings(const std::vector<std::string>& sequences, unsigned k) {
    Counts counts;
    for (const std::string& bases : sequences) {
        const std::string reverse = test::reverse_complement(bases);
        for (std::size_t at = 0; at + k <= bases.size(); ++at) {
            const std::string kmer = bases.substr(at, k);
            if (!kmer.contains('N')) ++counts[std::min(kmer, reverse.substr(bases.size() - at - k, k))];
        }
    }
    return counts;
}

Counts listed(const KmerCounts& counts) {
    Counts found;
    std::vector<std::uint32_t> slots;
    std::vector<std::uint16_t> values;
    counts.for_each([&](std::uint32_t slot, std::uint16_t count) {
        const std::uint64_t kmer = kmer_of_slot(slot, counts.k());
        found[spell_canonical(kmer, counts.k())] = count;
        slots.push_back(kmer_slot(reverse_complement(kmer, counts.k()), counts.k()));
        values.push_back(count);
    });
    std::vector<std::uint16_t> looked_up(slots.size());
    counts.look_up(slots, looked_up);
    CHECK(looked_up == values);
    std::vector<std::uint64_t> spectrum(KmerCounts::kMost + 1);
    for (const auto count : values) ++spectrum[count];
    CHECK(std::ranges::equal(kmers::spectrum_of(counts), spectrum));
    return found;
}

}  // namespace

TEST_CASE("counts equal those of the substrings, with a table and without") {
    const unsigned k = GENERATE(7, 9, 15);
    Random random(k);
    std::vector<std::string> sequences;
    for (const std::size_t length : {0, 6, 15, 16, 1038, 1039, 3000})
        sequences.push_back(test::random_dna(random, length));
    sequences.push_back(test::reverse_complement(sequences.back()));
    for (const std::size_t at : {1, 30, 31, 2002}) sequences.back()[at] = 'N';
    const Counts expected = count_by_substrings(sequences, k);
    test::for_each_vector_target([&] {
        const bool same = listed(kmers::count_kmers(Reads::from_strings(sequences), k, 1 << 30)) == expected;
        CHECK(same);
    });
}

TEST_CASE("a range of slots includes its start and not its end") {
    LargeArray<std::uint16_t> table(slot_count(7));
    const std::vector<std::uint32_t> occurrences{9, 10, 11, 12};
    for (const auto slot : occurrences) table[slot] = 1;
    const auto visited = [](const KmerCounts& counts) {
        std::vector<std::uint32_t> slots;
        counts.for_each([&](std::uint32_t slot, std::uint16_t) { slots.push_back(slot); }, 10, 12);
        return slots;
    };
    const KmerCounts in_table(7, std::move(table));
    CHECK(visited(in_table) == std::vector<std::uint32_t>{10, 11});
    CHECK(visited({7, occurrences}) == std::vector<std::uint32_t>{10, 11});
}

TEST_CASE("counts are right on both sides of each carry") {
    const std::size_t times = GENERATE(255, 256, 257, 512, 65'280, 65'534, 65'535, 65'536, 65'537, 131'072);
    const Counts expected{{"AAAAA", std::min<std::size_t>(times, KmerCounts::kMost)}};
    CHECK(listed(kmers::count_kmers(Reads::from_strings({std::string(times + 4, 'A')}), 5, 1 << 30)) == expected);
}

TEST_CASE("counters saturate, and lose nothing when all threads meet in one slice") {
    const unsigned k = GENERATE(7, 11, 15);
    std::vector<std::string> sequences(60, std::string(50'000, 'A'));
    for (std::string& bases : sequences) bases += "N" + std::string(k + 999, 'C');
    with_threads(4, [&] {
        const Counts expected{{std::string(k, 'A'), KmerCounts::kMost}, {std::string(k, 'C'), 60'000}};
        CHECK(listed(kmers::count_kmers(Reads::from_strings(sequences), k, 1 << 30)) == expected);
    });
}
