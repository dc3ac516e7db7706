#include "tally.hpp"

#include <numeric>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::depth;

TEST_CASE("coverage equals a count at every base, in memory or spilled") {
    const test::TempDir scratch;
    const std::vector<std::uint32_t> lengths = {1, 151, 152, 0, 130'700, 400, 140'000, 900};
    Coverage coverage(lengths, {scratch.path(), GENERATE(std::size_t{200}, std::size_t{1} << 20)});
    std::vector<std::vector<int>> counts;
    counts.reserve(lengths.size());
    for (const auto length : lengths) counts.emplace_back(length);
    Random random(3);
    for (int read = 0; read < 300; ++read) {
        const auto contig = static_cast<std::uint32_t>(random.below(lengths.size() - 1));
        const auto begin = static_cast<std::uint32_t>(random.below(lengths[contig] + 1));
        const auto end = static_cast<std::uint32_t>(begin + random.below(lengths[contig] - begin + 1));
        const auto divergence = static_cast<std::uint16_t>(28 + random.below(4));
        coverage.add({.contig = contig, .begin = begin, .end = end, .divergence = divergence}, begin, end);
        for (std::uint32_t at = begin; at < end && divergence <= (end - begin > 500 ? 30 : 29); ++at)
            ++counts[contig][at];
    }

    const Moments moments = coverage.moments({29, 30});
    for (std::size_t contig = 0; contig < lengths.size(); ++contig) {
        const int edge = lengths[contig] > 151 ? 75 : 0;
        const std::vector<int> inner(counts[contig].begin() + edge, counts[contig].end() - edge);
        const auto size = static_cast<double>(inner.size());
        const double mean = std::accumulate(inner.begin(), inner.end(), 0.0) / std::max(size, 1.0);
        double scatter = 0;
        for (const int count : inner) scatter += (count - mean) * (count - mean);
        CHECK(moments.means[contig] == Approx(mean));
        CHECK(moments.variances[contig] == Approx(scatter / std::max(size - 1, 1.0)));
    }
}

TEST_CASE("the identity limit is 97% for accurate short reads, and follows the errors of others") {
    const auto limit = [](std::uint32_t length, std::uint16_t divergence) {
        LibraryProfile profile;
        // Reads of the other kind have no say.
        profile.add_read({.end = length > 500 ? 500U : 90'000U, .divergence = 300});
        profile.add_read({.end = length, .divergence = divergence});
        return profile.limits()[length > 500];
    };
    CHECK(limit(150, 0) == 30);
    CHECK(limit(150, 20) == 30);
    CHECK(limit(9000, 2) == 33);
    CHECK(limit(9000, 80) == 150);
    CHECK(limit(400, 80) == 150);
}

TEST_CASE("short reads of other strains do not loosen the limit, even if they are the majority") {
    LibraryProfile profile;
    for (const std::uint16_t divergence : {7, 50, 60, 70, 80}) profile.add_read({.end = 150, .divergence = divergence});
    CHECK(profile.limits()[0] == 30);
}

TEST_CASE("the insert size comes from the commoner orientation") {
    LibraryProfile profile;
    CHECK(profile.inserts().median == 0);
    for (std::uint32_t size = 2901; size <= 3100; ++size) profile.add_insert(size, false);
    profile.add_insert(300, true);
    CHECK(profile.inserts().median == 3000);
    CHECK(profile.inserts().longest == 3350);
    CHECK_FALSE(profile.inserts().face_inward);
}

TEST_CASE("a pair links two contigs only if both mates point off an end, within one insert") {
    const std::vector<std::uint32_t> lengths = {5000, 5000};
    const auto count = [&](std::uint32_t begin, bool reverse, std::uint8_t quality = 60, bool face_inward = true) {
        Bridges bridges(lengths, {});
        bridges.add_mate(7, {1, begin, begin + 100, 0, 0, 0, quality, reverse, Mate::second});
        bridges.add_mate(7, {0, 4800, 4900, 0, 0, 0, 60, !face_inward, Mate::first});
        CHECK(bridges.mate_pairs().size() == 1);
        return bridges.links({400, 500, face_inward}, {30, 30}).size();
    };
    CHECK(count(100, true) == 1);
    CHECK(count(4800, false) == 1);
    CHECK(count(100, false) == 0);
    CHECK(count(2000, true) == 0);
    CHECK(count(100, true, 3) == 0);
    CHECK(count(100, false, 60, false) == 1);
}

TEST_CASE("a long read links all the contigs that it runs through, once each, but not across a chimeric joint") {
    const std::vector<std::uint32_t> lengths = {9000, 1000, 9000, 9000};
    Bridges bridges(lengths, {});
    bridges.add_part(1, {2, 7000, 9000, 4000, 3000, 0, 60, true});
    bridges.add_part(1, {1, 0, 1000, 2000, 6000, 0, 60, false});
    bridges.add_part(1, {1, 0, 1000, 3000, 5000, 0, 60, false});
    bridges.add_part(1, {3, 3000, 6000, 6000, 0, 0, 60, false});
    bridges.add_part(1, {0, 7000, 9000, 0, 7000, 0, 60, false});
    const std::vector<Link> found = bridges.links({}, {30, 30});
    CHECK(std::ranges::count(found, Link{{2, 3}, 1}) == 0);
    for (const Link& link : {Link{{0, 1}, 1}, Link{{0, 2}, 1}, Link{{1, 2}, 1}})
        CHECK(std::ranges::count(found, link) == 1);
    CHECK(found.size() == 3);
}
