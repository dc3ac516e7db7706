#include "magloom/packed_sequence.hpp"

#include <cctype>

#include "magloom/artifacts/reads.hpp"
#include "magloom/kmer_tally.hpp"
#include "magloom/kmers.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

namespace {

std::string spell(const PackedSequence& sequence) {
    std::string letters(sequence.length, 'N');
    for (const Stretch& stretch : sequence.stretches) {
        for (auto at = stretch.begin; at < stretch.end; ++at) letters[at] = "ACGT"[sequence.base(at)];
    }
    return letters;
}

}  // namespace

TEST_CASE("packing keeps every base of either case, and turns other letters into N") {
    test::for_each_vector_target([] {
        Random random(1);
        PackedBatch batch;
        std::vector<std::string> expected;
        for (const std::size_t length : {0, 1, 31, 32, 63, 64, 65, 4095, 4096, 4097, 20'000, 5}) {
            std::string clean = test::random_dna(random, length);
            std::string saved = clean;
            for (std::size_t at = 0; at < length; ++at) {
                if (random.below(3000) == 0 || length == 5) saved[at] = "NRY-"[random.below(4)], clean[at] = 'N';
                if (saved[at] == 'T' && random.below(3000) == 0) saved[at] = 'U';
                if (random.below(2) == 0) saved[at] = static_cast<char>(std::tolower(saved[at]));
            }
            const BaseTally tally = batch.add(saved);
            CHECK(tally.illegal == nullptr);
            CHECK(tally.gc == std::ranges::count(clean, 'G') + std::ranges::count(clean, 'C'));
            CHECK(tally.known == length - std::ranges::count(clean, 'N'));
            expected.push_back(clean);
        }
        for (std::size_t i = 0; i < batch.size(); ++i) CHECK(spell(batch[i]) == expected[i]);
    });
}

TEST_CASE("no byte but A, C, G, T and U passes for a base") {
    test::for_each_vector_target([] {
        for (int byte = 0; byte < 256; ++byte) {
            std::string bases(100, 'A');
            bases[50] = static_cast<char>(byte);
            const BaseTally tally = PackedBatch().add(bases);
            CHECK((tally.known == 100) == std::string_view("ACGTUacgtu").contains(bases[50]));
            CHECK((tally.illegal == nullptr) == (std::isalpha(byte) || byte == '-' || byte == '.' || byte == '*'));
        }
    });
}

TEST_CASE("rolled k-mers are the substrings without N") {
    Random random(2);
    const std::string bases = test::random_dna(random, 90) + "N" + test::random_dna(random, 40);
    PackedBatch batch;
    batch.add(bases);
    for (const unsigned k : {1U, 15U, 29U, 32U}) {
        std::size_t seen = 0;
        for_each_kmer(batch[0], k, [&](std::uint64_t forward, std::uint64_t reverse, std::uint32_t position) {
            CHECK(spell_kmer(forward, k) == bases.substr(position, k));
            CHECK(spell_kmer(reverse, k) == test::reverse_complement(bases.substr(position, k)));
            CHECK(reverse_complement(forward, k) == reverse);
            if (k <= 29) CHECK((batch[0].window(position) & kmer_mask(k)) == forward);
            ++seen;
        });
        CHECK(seen == 132 - 2 * k);
    }
}

TEST_CASE("reads that were spilled to disk come back whole") {
    const test::TempDir scratch;
    Random random(3);
    Reads reads(scratch.path(), 1000);
    std::vector<std::string> expected;
    for (int i = 0; i < 10; ++i) {
        PackedBatch batch;
        for (int j = 0; j < 3; ++j)
            batch.add(expected.emplace_back(test::random_dna(random, random.below(900)) + "NA"));
        reads.append(batch);
    }
    std::vector<std::string> found(reads.size());
    reads.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) found[batch.first + i] = spell(batch[i]);
    });
    CHECK(found == expected);
    CHECK(reads.batch_of(0) == 0);
    CHECK(reads.batch_of(29) == 9);
}

TEST_CASE("a tally of any part of a sequence equals a count of its letters") {
    const unsigned k = GENERATE(1U, 3U, 5U, 8U);
    Random random(k);
    std::string bases = test::random_dna(random, 12'000);
    bases[700] = bases[703] = 'N';
    PackedBatch batch;
    batch.add(bases);
    KmerTally tally(k);
    for (const auto& [begin, end] : {std::pair(0U, UINT32_MAX), {13U, 9001U}, {690U, 720U}, {5U, 7U}}) {
        std::vector<std::uint32_t> expected(kmer_mask(k) + 1);
        for (std::size_t at = begin; at + k <= std::min<std::size_t>(end, bases.size()); ++at) {
            if (bases.substr(at, k).contains('N')) continue;
            std::size_t code = 0;
            for (unsigned i = 0; i < k; ++i) code |= std::string_view("ACGT").find(bases[at + i]) << 2 * i;
            ++expected[code];
        }
        CHECK(std::ranges::equal(tally.count(batch[0], begin, end), expected));
    }
}
