#include "placement.hpp"

#include "contig_graph.hpp"
#include "describe.hpp"
#include "megahit.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::assembly;
using namespace magloom::test;

namespace {
Assembly place(const std::string& graph, const Contigs& contigs, const std::optional<std::string>& paths = {}) {
    return place_contigs(graph_of(graph), paths, contigs.items, contigs.bases);
}
}  // namespace

TEST_CASE("renamed contigs are threaded through the graph by sequence") {
    Random random(1);
    const std::string genome = random_dna(random, 400);
    const std::string lone = random_dna(random, 90);
    const std::size_t k = GENERATE(0, 21, 55);
    const std::string graph = fmt::format(
        "S\t1\t{}\nS\t2\t{}\nS\t3\t{}\nS\t4\t{}\nL\t1\t+\t2\t-\t*\nL\t2\t-\t3\t+\t*\n", genome.substr(0, 100 + k),
        reverse_complement(genome.substr(100, 30 + k)), genome.substr(130), lone);
    const Assembly placed = place(graph, {{"x", "y", "z"}, {genome, reverse_complement(lone), random_dna(random, 99)}});
    CHECK(spell(placed, placed.path(0)) == "1+ 2- 3+");
    CHECK(spell(placed, placed.path(1)) == "4-");
    CHECK(placed.path(2).empty());
}

TEST_CASE("a scaffold is never taken for the contig of its number") {
    const Contigs contigs({"NODE_1_length_4_cov_2.0"}, {"ACGT"});
    CHECK_THROWS_WITH(place("S\t5\t*\nP\tNODE_1_length_4_cov_9.0_1\t5+\t*\n", contigs), Catch::Contains("--paths"));
    const TempDir folder;
    CHECK_THROWS_WITH(place("S\t5\t*\n", contigs, folder.write("scaffolds.paths", "NODE_1_length_9_cov_2.0\n5+\n")),
                      Catch::Contains("scaffolds"));
    const Assembly pieces =
        place("S\t5\t*\nS\t6\t*\nP\tNODE_1_length_4_cov_2.0_1\t5+\t*\nP\tNODE_1_length_4_cov_2.0_2\t6-\t*\n", contigs);
    CHECK(spell(pieces, pieces.path(0)) == "5+ 6-");
}

TEST_CASE("a segment is the contig of its name only if their lengths agree") {
    const Contigs contigs({"u7ctg_len-100_circular-no", "tig2"}, {std::string(100, 'A'), std::string(200, 'C')});
    const Assembly placed = place("S\ttig2\t*\tLN:i:195\tdp:f:4\nS\tu7ctg\t*\nL\ttig2\t+\ttig2\t+\t0M\n", contigs);
    CHECK(spell(placed, placed.path(0)) == "u7ctg+");
    CHECK(placed.coverage[1] == 4);
    CHECK(placed.circular == std::vector<std::uint8_t>{0, 1});
    CHECK_THROWS_WITH(place("S\ttig2\t*\tLN:i:900\n", contigs), Catch::Contains("do not belong together"));
}

TEST_CASE("MEGAHIT's graph equals a comparison of all ends") {
    constexpr std::size_t kOverlap = 31;
    Random random(2);
    std::vector<std::string> junctions = {std::string(kOverlap, 'N')};
    for (int i = 0; i < 12; ++i) junctions.push_back(random_dna(random, kOverlap));
    std::vector<std::string> names;
    std::vector<std::string> sequences;
    std::vector<std::string> strands;
    for (int i = 0; i < 40; ++i) {
        const auto junction = [&] { return junctions[random.below(junctions.size())]; };
        names.push_back(fmt::format("k31_{}", i));
        sequences.push_back(junction() + random_dna(random, random.below(50)) + reverse_complement(junction()));
        strands.insert(strands.end(), {sequences.back(), reverse_complement(sequences.back())});
    }
    std::vector<Link> expected;
    for (std::uint32_t from = 0; from < strands.size(); ++from) {
        for (std::uint32_t to = 0; to < strands.size(); ++to) {
            const std::string start = strands[to].substr(0, kOverlap);
            if (strands[from].ends_with(start) && start[0] != 'N') expected.push_back({{from}, {to}});
        }
    }
    normalise_links(expected);
    const Contigs contigs(names, sequences);
    CHECK(megahit_k(contigs.items) == kOverlap);
    CHECK(graph_from_overlaps(contigs.items, contigs.bases, kOverlap).links == expected);
    CHECK_FALSE(megahit_k(Contigs({"k31_1", "kelp"}, {"A", "C"}).items));
}

TEST_CASE("contigs are neighbours where their segments are linked, except through a crowded repeat") {
    const Assembly placed = place(
        "S\t1\t*\nS\t2\t*\nS\t3\t*\nS\t4\t*\nS\tr\t*\nL\t1\t+\tr\t+\t*\nL\t2\t+\tr\t+\t*\nL\t3\t+\t4\t+\t*\n"
        "P\ta\t1+,r+\t*\nP\tb\t2+,r+,3+\t*\nP\tc\t4+\t*\n",
        {{"a", "b", "c"}, {"A", "A", "A"}});
    CHECK(contig_graph(placed, Contact::anywhere, 2).targets == std::vector<std::uint32_t>{1, 0, 2, 1});
    CHECK(contig_graph(placed, Contact::anywhere, 1).targets == std::vector<std::uint32_t>{2, 1});
}
