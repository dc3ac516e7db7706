#include "magloom/name_joiner.hpp"

#include "magloom/error.hpp"
#include "magloom/parallel.hpp"
#include "support/catch.hpp"

using namespace magloom;

namespace {
Items items_named(const std::vector<std::string>& names) {
    Items items;
    for (const auto& name : names) items.names.push_back(name);
    items.lengths.assign(names.size(), 500);
    return items;
}
}  // namespace

TEST_CASE("headers and short names find their item") {
    const Items items = items_named({"NODE_1_length_500_cov_2.25", "k99_4", "u7ctg_len-500_circular-no", "NODE_2"});
    const NameJoiner joiner(items, "bins.tsv");
    CHECK(joiner.find("NODE_1") == 0);
    CHECK(joiner.find("NODE_1_length_500_cov_2_25") == 0);
    CHECK(joiner.find(">k99_4 flag=0 len=500") == 1);
    CHECK(joiner.find("u7ctg") == 2);
    CHECK(joiner.find("NODE_2_length_500_cov_9") == 3);
    CHECK_FALSE(joiner.find("NODE_2_length_501_cov_9"));
    CHECK_FALSE(joiner.find("NODE_1_length_500_cov_7.5"));
    CHECK_FALSE(joiner.find("NODE_11"));
}

TEST_CASE("a short name of two items finds neither") {
    const Items items = items_named({"NODE_1_length_500_cov_2", "NODE_1_length_500_cov_3"});
    CHECK_FALSE(NameJoiner(items, "bins.tsv").find("NODE_1"));
}

TEST_CASE("another assembly is refused at its first proof") {
    const Items items = items_named({"NODE_5_length_500_cov_2.0", "k99_4"});
    NameJoiner joiner(items, "bins.tsv");
    CHECK_THROWS_WITH(joiner.join("NODE_5_length_900_cov_7.0"), Catch::Contains("scaffolds"));
    CHECK_THROWS_WITH(joiner.join("k99_4", 499), Catch::Contains("499 bases in the first and 500"));
}

TEST_CASE("strangers are shown beside the items' names") {
    const Items items = items_named({"a", "b", "c"});
    NameJoiner joiner(items, "bins.tsv");
    for (const char* name : {"x", "y"}) joiner.join(name);
    CHECK_THROWS_WITH(joiner.require_most(), Catch::Contains("'x', 'y'") && Catch::Contains("'a', 'b', 'c'"));
    for (const char* name : {"a", "b"}) joiner.join(name);
    CHECK_NOTHROW(joiner.require_most());
    CHECK_THROWS_AS(joiner.require_all(), InputError);
}

TEST_CASE("of equal names the first is found, however many threads index them") {
    constexpr std::uint32_t kDistinct = 20'000;
    Items items;
    for (std::uint32_t row = 0; row < 4 * kDistinct; ++row) items.names.push_back(std::to_string(row % kDistinct));
    with_threads(4, [&] {
        NameIndex index(items.names);
        CHECK(index.distinct_count() == kDistinct);
        CHECK(index.first_repeat() == kDistinct);
        StringTable wanted;
        wanted.push_back("-1");
        wanted.append(items.names);
        std::vector<std::optional<std::uint32_t>> expected(1);
        for (std::uint32_t row = 0; row < 4 * kDistinct; ++row) expected.emplace_back(row % kDistinct);
        const bool same = index.find_all(wanted) == expected;
        CHECK(same);
    });
}
