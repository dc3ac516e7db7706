#include "verdicts.hpp"

#include "community.hpp"
#include "pockets.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::contigs;
using namespace magloom::test;

TEST_CASE("unsure contigs and small bins are left out, with their reasons") {
    const Items contigs = items_of_lengths({300'000, 5000, 5000, 199'500, 900, 5000});
    const std::vector<Belief> beliefs = {{0, 1}, {0, 0.6F, true}, {0, 0.4F}, {1, 1}, {1, 1}, {kNone, 0.9F}};
    const Labels bins = pass_verdicts(contigs, beliefs, {0.5F, 200'000});
    CHECK(bins.groups == Grouping{0, 0, kNone, kNone, kNone, kNone});
    CHECK(bins.reason(1) == "links");
    CHECK(bins.reason(2) == "unsure");
    CHECK(bins.reason(3) == "bin too small");
    CHECK(bins.reason(5) == "fits no bin");
    CHECK(pass_verdicts(contigs, beliefs, {0.7F, 200'000}).groups[1] == kNone);
}

TEST_CASE("a circular chromosome is a bin by itself, and a circular plasmid is not") {
    const Items contigs = items_of_lengths({2'000'000, 2'000'000, 30'000, 1'000'000, 50'000});
    const std::vector<Belief> beliefs = {{0, 1}, {0, 1}, {0, 1}, {1, 1}, {1, 1}};
    const std::vector<std::uint8_t> circular = {1, 1, 0, 0, 1};
    CHECK(same_partition(pass_verdicts(contigs, beliefs, {0.5F, 200'000, circular}).groups, {0, 1, kNone, 2, 2}));

    SECTION("but it keeps the company that the user gave it") {
        Labels start;
        start.groups = {0, kNone, 0, 1, 1};
        CHECK(
            same_partition(pass_verdicts(contigs, beliefs, {0.5F, 200'000, circular, &start}).groups, {0, 1, 0, 2, 2}));
    }
}

TEST_CASE("circular chromosomes of one starting bin part if they are alike in length, as strains are") {
    const Items contigs = items_of_lengths({1'000'000, 2'900'000, 3'000'000});
    const std::vector<std::uint8_t> circular = {1, 1, 1};
    Labels start;
    start.groups = {0, 0, 0};
    const Labels bins = pass_verdicts(contigs, {{0, 1}, {0, 1}, {0, 1}}, {0.5F, 200'000, circular, &start});
    CHECK(same_partition(bins.groups, {0, 1, 0}));
}

TEST_CASE("a starting bin that cannot be judged is kept as it was") {
    const Items contigs = items_of_lengths({300'000, 4000, 4000, 4000});
    Labels start;
    start.groups = {0, 0, 1, 1};
    start.names = {"genome", "plasmid"};
    const Labels bins = pass_verdicts(contigs, {{0, 1}, {}, {}, {}}, {0.5F, 200'000, {}, &start});
    CHECK(bins.groups == Grouping{0, kNone, 1, 1});
    CHECK(bins.names == start.names);
    CHECK(bins.reason(2) == "kept unchecked");
}

TEST_CASE("pockets lead neither to a complete genome nor through an unsure contig") {
    const Items contigs = test::items_of_lengths({900'000, 900'000, 800, 800, 800});
    const std::vector<std::uint8_t> circular = {1, 0, 0, 0, 0};
    Labels start(5);
    start.groups[0] = 0;
    const bool has_start = GENERATE(false, true);
    const VerdictRules rules{0.5F, 200'000, circular, has_start ? &start : nullptr};
    const Labels bins = pass_verdicts(contigs, {{0, 1}, {1, 1}, {kNone, 1}, {kNone, 1}, {1, 0.3F}}, rules);
    const Graph links = Graph::from_edges(5, std::vector<Edge>{{0, 1}, {0, 2}, {1, 2}, {2, 3}, {3, 4}, {1, 4}});
    CHECK(find_pockets(contigs, circular, links, bins).links.targets ==
          Graph::from_edges(5, std::vector<Edge>{{1, 2}, {2, 3}}).targets);
}
