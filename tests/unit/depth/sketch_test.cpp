
#include "magloom/error.hpp"
#include "placer.hpp"
#include "sketch_file.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::depth;

namespace {

std::vector<Seed> seeds_of(const std::string& bases) {
    PackedBatch batch;
    batch.add(bases);
    std::vector<Seed> seeds;
    append_seeds(batch[0], 0, seeds);
    return seeds;
}

Sketch sketch_of(const std::vector<std::pair<std::string, Mate>>& reads) {
    Sketch sketch;
    for (const auto& [bases, mate] : reads) {
        PackedBatch batch;
        batch.add(bases);
        sketch.add(batch[0], mate);
    }
    return sketch;
}

struct Assembly {
    explicit Assembly(const std::vector<std::string>& sequences) : bases(Reads::from_strings(sequences)) {
        for (const std::string& sequence : sequences) contigs.lengths.push_back(sequence.size());
    }

    Measurements measure(const Sketch& sketch) const {
        return measure_samples(contigs, {"sample"}, {}, [&](std::size_t, SampleTally& tally) {
            Placer placer;
            placer.place(SeedIndex(contigs, bases), contigs.lengths, sketch, 0);
            placer.move_to(tally);
        });
    }

    Items contigs;
    Reads bases;
};

}  // namespace

TEST_CASE("seeds are the 24-mers with RRYY in the middle, and are the same on both strands") {
    Random random(1);
    for (std::size_t length = 0; length < 700; length += 7) {
        std::string bases = test::random_dna(random, length);
        const std::vector<Seed> forward = seeds_of(bases);
        std::vector<Seed> reverse = seeds_of(test::reverse_complement(bases));
        std::ranges::reverse(reverse);
        for (Seed& seed : reverse) seed = {seed.key ^ 1, static_cast<std::uint32_t>(length) - 24 - seed.position};
        REQUIRE(forward == reverse);

        if (length > 0) bases[random.below(length)] = 'N';
        std::vector<std::uint32_t> expected;
        for (std::uint32_t at = 0; at + 24 <= length; ++at) {
            const std::string kmer = bases.substr(at, 24);
            const bool has_word = kmer.find_first_not_of("AG", 10) == 12 && kmer.find_first_not_of("CT", 12) >= 14;
            if (has_word && !kmer.contains('N')) expected.push_back(at);
        }
        std::vector<std::uint32_t> found;
        for (const Seed& seed : seeds_of(bases)) found.push_back(seed.position);
        REQUIRE(found == expected);
    }
}

TEST_CASE("version 1 of the sketch keeps its bytes") {
    std::string block;
    encode_block(sketch_of({{"CACGTACGTTAGCTTTGCAAACGTC", Mate::none}}), block);
    CHECK(sketch_file_header() == std::string("magloom sketch\n\1\0\0\0", 19));
    CHECK(std::vector<unsigned char>(block.begin(), block.end()) ==
          std::vector<unsigned char>{7, 0, 0, 0, 120, 200, 52, 100, 100, 1, 147, 89, 208, 195, 0});
}

TEST_CASE("a saved sketch reads back, and any cut or changed byte is noticed") {
    Random random(2);
    const Sketch sketch =
        sketch_of({{test::random_dna(random, 150), Mate::first},
                   {"", Mate::second},
                   {test::random_dna(random, 90) + std::string(300, 'N') + test::random_dna(random, 90), Mate::none}});
    std::string block;
    std::string end_marker;
    encode_block(sketch, block);
    encode_block({}, end_marker);
    const std::string whole = sketch_file_header() + block + end_marker;
    const test::TempDir folder;
    const auto load = [&](const std::string& bytes) {
        const std::string path = folder.write("a.sketch", bytes);
        Sketch loaded;
        for (SketchFileReader reader(path); reader.next(block);) decode_block(block, path, loaded);
        return loaded;
    };
    CHECK(load(whole).reads == sketch.reads);
    CHECK(load(whole).seeds == sketch.seeds);
    CHECK_THROWS_AS(load(whole + whole), InputError);
    for (std::size_t at = 0; at + 4 < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] ^= 1;
        REQUIRE_THROWS_AS(load(changed), InputError);
        REQUIRE_THROWS_AS(load(whole.substr(0, at + 4)), InputError);
    }
}

TEST_CASE("a damaged block size is refused before the memory that it asks for is taken") {
    const std::string size = GENERATE("\xff\xff\xff\x3f", "\xff\xff\xff\xff");
    const test::TempDir folder;
    SketchFileReader reader(folder.write("a.sketch", sketch_file_header() + size + std::string(100, 'x')));
    std::string block;
    CHECK_THROWS_WITH(reader.next(block), Catch::Contains("a.sketch: the sketch is damaged"));
    CHECK(block.capacity() < 1'000'000);
}

TEST_CASE("sketched pairs give the depth, insert size and links that they were drawn with") {
    Random random(4);
    const std::string genome = test::random_dna(random, 6000);
    const std::string repeat = test::random_dna(random, 3000);
    const Assembly assembly({genome.substr(0, 3000), test::reverse_complement(genome.substr(3000)), repeat, repeat,
                             test::random_dna(random, 3000)});
    std::vector<std::pair<std::string, Mate>> reads;
    for (const std::string& source : {genome, repeat, test::random_dna(random, 3000)}) {
        for (std::size_t at = 0; at + 400 <= source.size(); at += 10) {
            reads.emplace_back(source.substr(at, 150), Mate::first);
            reads.emplace_back(test::reverse_complement(source.substr(at + 250, 150)), Mate::second);
        }
    }
    const Measurements found = assembly.measure(sketch_of(reads));
    // Depth is 30, less the ramp at the ends of each source.
    CHECK(found.means(0, 0) == Approx(28.6).margin(0.4));
    CHECK(found.means(1, 0) == Approx(28.6).margin(0.4));
    CHECK(found.means(2, 0) + found.means(3, 0) == Approx(27.3).margin(0.3));
    CHECK(found.means(2, 0) == Approx(found.means(3, 0)).epsilon(0.3));
    CHECK(found.means(4, 0) == 0);
    CHECK(found.samples[0].insert_size == 400);
    CHECK(found.links.targets == std::vector<std::uint32_t>{1, 0});
    CHECK(found.links.weights[0] == Approx(24).margin(6));
}

TEST_CASE("a noisy long read covers and links the contigs that it spans, and a chimera links none") {
    Random random(6);
    const std::vector<std::string> contigs = {test::random_dna(random, 8000), test::random_dna(random, 2000),
                                              test::random_dna(random, 8000), test::random_dna(random, 8000)};
    const auto noisy = [&](const std::string& bases) {
        std::string read;
        for (const char base : bases) {
            const auto fate = random.below(100);
            if (fate >= 2) read += base;
            if (fate >= 98) read += 'A';
        }
        return read;
    };
    const Measurements found = Assembly(contigs).measure(
        sketch_of({{noisy(contigs[0].substr(4000) + test::reverse_complement(contigs[1]) + contigs[2].substr(0, 4000)),
                    Mate::none},
                   {noisy(contigs[0].substr(4000) + contigs[3].substr(2000, 4000)), Mate::none}}));
    CHECK(found.means(0, 0) == Approx(1).margin(0.03));
    CHECK(found.means(1, 0) == Approx(1).margin(0.01));
    CHECK(found.means(2, 0) == Approx(0.5).margin(0.03));
    CHECK(found.means(3, 0) == Approx(0.5).margin(0.05));
    CHECK(found.links.targets == std::vector<std::uint32_t>{1, 2, 0, 2, 0, 1});
}

TEST_CASE("the taken chains that overlap one are those of a full search") {
    Random random(9);
    TakenChains taken;
    for (const std::uint32_t seed_count : {3000, 10, 700}) {
        taken.reset(seed_count);
        std::vector<Chain> all;
        while (all.size() < 40) {
            Chain chain{};
            chain.first_seed = random.below(seed_count);
            chain.last_seed = std::min<std::uint32_t>(chain.first_seed + random.below(600), seed_count - 1);
            std::vector<std::uint32_t> expected(all.size()), found(all.size());
            for (std::size_t i = 0; i < all.size(); ++i) {
                for (std::uint32_t seed = chain.first_seed; seed <= chain.last_seed; ++seed)
                    expected[i] += seed >= all[i].first_seed && seed <= all[i].last_seed ? 1 : 0;
            }
            taken.for_each_overlap(chain, [&](std::size_t i, const Chain&, std::uint32_t both) { found[i] += both; });
            REQUIRE(found == expected);
            taken.add(all.emplace_back(chain));
        }
    }
}
