#include "community.hpp"
#include "magloom/artifacts/assembly.hpp"
#include "magloom/artifacts/binnings.hpp"
#include "magloom/testing.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::contigs;
using namespace magloom::test;

namespace {

constexpr std::uint32_t kContigsEach = 60;

/// Genomes 0 and 1 differ in depth alone, 0 and 2 in composition alone.
Community four_genomes() {
    Community community;
    community.add(0, 1, {20, 5}, kContigsEach, 6000);
    community.add(1, 1, {5, 20}, kContigsEach, 6000);
    community.add(2, 2, {20, 5}, kContigsEach, 6000);
    community.add(3, 3, {60, 60}, kContigsEach, 6000);
    return community;
}

struct Binner : StageHarness {
    explicit Binner(const Community& community) : StageHarness(plugin_file("contigs"), "bin") {
        input("items", community.items).input("reads", Reads::from_strings(community.sequences));
        if (community.depth.rows > 0) input("depth", community.depth);
    }
    Labels bins(unsigned threads = 2) { return run(threads).output<Labels>("bins"); }
};

Labels named(Grouping groups, std::vector<std::string> names) {
    Labels labels;
    labels.groups = std::move(groups);
    labels.names = std::move(names);
    return labels;
}

}  // namespace

TEST_CASE("genomes that differ in composition or in depth are found, the same at any thread count") {
    const Community community = four_genomes();
    const Labels bins = Binner(community).bins(1);
    CHECK(same_partition(bins.groups, community.truth));
    const Labels threaded = Binner(community).bins(3);
    CHECK(threaded.groups == bins.groups);
    CHECK(threaded.confidence == bins.confidence);
}

TEST_CASE("starting bins are corrected, extended, merged and split, and a missed genome is founded") {
    Community community = four_genomes();
    const auto missed = community.add(4, 4, {10, 10}, kContigsEach, 6000);
    Grouping start = community.truth;
    std::fill_n(start.begin() + kContigsEach, kContigsEach - 10, 0);
    std::fill_n(start.begin() + 2 * kContigsEach - 10, 10, kNone);
    std::fill_n(start.begin() + 2 * kContigsEach, 20, 1);
    std::fill(start.begin() + missed, start.end(), kNone);
    start[3 * kContigsEach] = 2;
    start[3 * kContigsEach + 1] = kNone;

    Binner binner(community);
    binner.input("start", Binnings{{named(start, {"mixed", "lesser", "greater", "good"})}, {"bins.tsv"}});
    const Labels bins = binner.bins();
    CHECK(same_partition(bins.groups, community.truth));
    const auto fate = [&](std::size_t contig) {
        return bins.names[bins.groups[contig]] + ": " + std::string(bins.reason(contig));
    };
    CHECK(fate(0) == "mixed: kept");
    CHECK(fate(kContigsEach) == ": bin split");
    CHECK(fate(2 * kContigsEach) == "greater: bins merged");
    CHECK(fate(3 * kContigsEach) == "good: moved by composition and depth");
    CHECK(fate(3 * kContigsEach + 1) == "good: added by composition and depth");
    CHECK(fate(missed) == ": new bin");
}

TEST_CASE("where the data is silent, links or the majority of the binnings decide, and otherwise nothing does") {
    Community community = four_genomes();
    const auto linked = community.add(1, 1, {1, 1}, 3, 800);
    const auto voted = linked + 1;
    const auto orphan = linked + 2;
    std::fill(community.depth.values.end() - 6, community.depth.values.end(), Matrix::kMissing);
    std::vector<Edge> chain = {{linked, kContigsEach}};
    for (std::uint32_t contig = 1; contig < linked; ++contig) {
        if (contig % kContigsEach != 0) chain.push_back({contig - 1, contig});
    }
    Grouping right = community.truth;
    right[linked] = right[orphan] = kNone;
    Grouping wrong = right;
    wrong[voted] = 0;

    Binner binner(community);
    binner.input("links", Graph::from_edges(community.truth.size(), chain)).set("strictness", 0.8);
    binner.input("start", Binnings{{named(wrong, {}), named(right, {}), named(right, {})}, {"a", "b", "c"}});
    const Labels bins = binner.bins();
    CHECK(bins.groups[linked] == bins.groups[kContigsEach]);
    CHECK(bins.groups[voted] == bins.groups[kContigsEach]);
    CHECK(bins.groups[orphan] == kNone);
    CHECK(bins.reason(orphan) == "unsure");
}

TEST_CASE("a bin is not flooded along links into scraps of a genome that has no bin") {
    Community community = four_genomes();
    const auto stranger = community.add(kNone, 9, {3, 3}, 15, 4000);
    std::vector<Edge> chain;
    for (std::uint32_t contig = 1; contig < community.truth.size(); ++contig) {
        if (contig % kContigsEach != 0 || contig == stranger) chain.push_back({contig - 1, contig});
    }
    Binner binner(community);
    binner.input("links", Graph::from_edges(community.truth.size(), chain));
    CHECK(same_partition(binner.bins().groups, community.truth));
}

TEST_CASE("an island of foreign sequence is filled in by the propagator, but not a stranger") {
    Community community = four_genomes();
    const auto island = community.add(0, 9, {60, 15}, 2, 1500);
    const auto stranger = community.add(kNone, 8, {3, 3}, 15, 9000);
    std::vector<Edge> chain = {{10, island}, {island + 1, 11}, {2 * kContigsEach, stranger}};
    for (std::uint32_t contig = 1; contig < community.truth.size(); ++contig) {
        if (contig != island && contig != stranger && (contig % kContigsEach != 0))
            chain.push_back({contig - 1, contig});
    }
    Binner binner(community);
    const Labels bins =
        binner.input("links", Graph::from_edges(community.truth.size(), chain)).run().output<Labels>("bins");
    REQUIRE(bins.reason(island + 1) == "fits no bin");

    StageHarness propagator(plugin_file("propagator"), "multi-view");
    propagator.input("views", binner.output<Graph>("pockets")).input("bins", bins);
    propagator.input("reluctance", binner.output<Matrix>("reluctance"));
    CHECK(same_partition(propagator.run().output<Labels>("bins").groups, community.truth));
}

TEST_CASE("one genome gives one bin, and the lack of depth a warning") {
    Community community;
    community.add(0, 1, {20, 5}, 300, 4000);
    community.depth = {};
    Binner binner(community);
    CHECK(same_partition(binner.bins().groups, community.truth));
    CHECK(binner.record().warnings.size() == 1);
}

TEST_CASE("a genome that is alone keeps its short contigs") {
    Community community;
    community.add(0, 1, {20, 5}, kContigsEach, 6000);
    community.add(0, 1, {20, 5}, 200, 300);
    CHECK(std::ranges::count(Binner(community).bins().groups, 0) >= 245);
}

TEST_CASE("starting bins that come back unchecked are warned of") {
    const Community community = four_genomes();
    Binner binner(community);
    binner.input("start", Binnings{{named(community.truth, {})}, {"bins.tsv"}}).set("min_bin_size", 500'000);
    CHECK(same_partition(binner.bins().groups, community.truth));
    REQUIRE(binner.record().warnings.size() == 1);
    CHECK_THAT(binner.record().warnings[0], Catch::Contains("100% of the binned bases"));
}

TEST_CASE("many copies of a simple repeat do not cost the genomes their bins") {
    Community community = four_genomes();
    const auto first = community.add(4, 1, {9, 9}, 2 * kContigsEach, 6000);
    std::fill(community.sequences.begin() + first, community.sequences.end(), std::string(6000, 'A'));
    CHECK(same_partition(Binner(community).bins().groups, community.truth));
}

TEST_CASE("genomes of one or two long contigs are binned") {
    Community community;
    community.add(0, 1, {20, 5}, 1, 600'000);
    community.add(1, 2, {20, 5}, 2, 300'000);
    community.add(2, 2, {5, 40}, 1, 600'000);
    CHECK(same_partition(Binner(community).bins().groups, community.truth));
}

TEST_CASE("a genome that grows fast in one of many samples stays whole") {
    constexpr std::size_t kContigs = 120;
    Community community;
    community.add(0, 1, {1, 1}, kContigs, 20'000);
    community.depth = Matrix(kContigs, 40);
    std::ranges::fill(community.depth.values, 5);
    for (std::size_t contig = 0; contig < kContigs; ++contig) {
        community.depth(contig, 0) = 200;
        community.depth(contig, 1) =
            200 + 70 * std::cos(std::numbers::pi_v<float> * static_cast<float>(contig) / kContigs);
    }
    CHECK(same_partition(Binner(community).bins().groups, community.truth));
}

TEST_CASE("the assembler's coverage stands in for depth") {
    Community community;
    community.add(0, 1, {10, 1}, kContigsEach, 6000);
    community.add(1, 1, {80, 1}, kContigsEach, 6000);
    Assembly assembly;
    assembly.path_offsets.resize(community.truth.size() + 1);
    for (std::size_t contig = 0; contig < community.truth.size(); ++contig)
        assembly.coverage.push_back(community.depth(contig, 0));
    community.depth = GENERATE_REF(Matrix(), Matrix(community.truth.size(), 2));  // None, or all zero.
    Binner binner(community);
    binner.input("assembly", assembly);
    CHECK(same_partition(binner.bins().groups, community.truth));
}

TEST_CASE("too little sequence gives no bin, and says why") {
    const std::uint32_t length = GENERATE(3, 500, 5000);
    Community community;
    community.add(kNone, 1, {20, 5}, 3, length);
    community.sequences[1].assign(length, 'N');
    community.depth(2, 0) = community.depth(2, 1) = 0;
    Binner binner(community);
    CHECK(binner.bins().groups == community.truth);
    CHECK(binner.record().warnings.size() == 1);
}

TEST_CASE("a contig is shared if it is linked to several bins and deep enough for them all") {
    // Contigs 2 to 4 are linked to both bins. 3 is too shallow, and 4 has a single read to one of them.
    Matrix depth(5, 1);
    depth.values = {10, 20, 29, 21, 30};
    StageHarness test(plugin_file("contigs"), "shared");
    test.input("items", items_of_lengths({900'000, 900'000, 700, 700, 700}))
        .input("bins", named({0, 1, 1, 1, kNone}, {"left", "right"}))
        .input("depth", depth)
        .input("junctions", Graph::from_edges(5, std::vector<Edge>{{2, 0, 0.5}, {3, 0}, {3, 1}, {4, 0}}))
        .input("read_links", Graph::from_edges(5, std::vector<Edge>{{2, 1, 2}, {4, 1, 1}}))
        .run();
    CHECK(read_file(test.directory() + "/shared.tsv") ==
          "name\tlength\tshared_by\tassigned\ncontig2\t700\tleft\tno\ncontig2\t700\tright\tyes\n");
}

TEST_CASE("blank samples change nothing, and a warning counts them") {
    Community community = four_genomes();
    const Labels plain = Binner(community).bins();
    Matrix padded(community.depth.rows, 6);
    for (std::size_t contig = 0; contig < padded.rows; ++contig) {
        padded(contig, 1) = community.depth(contig, 0);
        padded(contig, 4) = community.depth(contig, 1);
    }
    community.depth = padded;
    Binner binner(community);
    CHECK(binner.bins().confidence == plain.confidence);
    REQUIRE(binner.record().warnings.size() == 1);
    CHECK_THAT(binner.record().warnings[0], Catch::Contains("4 of 6 samples"));
}
