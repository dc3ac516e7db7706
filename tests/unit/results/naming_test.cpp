#include "naming.hpp"

#include "magloom/artifacts/paths.hpp"
#include "magloom/testing.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using Names = std::vector<std::string>;

TEST_CASE("new bins are numbered by falling size, around the user's names") {
    Items items;
    items.lengths = {10, 30, 20, 40, 5};
    Labels bins(5);
    bins.groups = {0, 2, 3, 4, Labels::kNone};
    bins.names = {"bin_002", "emptied", "", "mine\tor not"};
    const Labels named = results::name_bins(items, bins, {"bin_003"}, "");
    CHECK(named.names == Names{"bin_001", "bin_004", "mine or not", "bin_002"});
    CHECK(named.groups == std::vector{3, 1, 2, 0, -1});
    CHECK(results::name_bins(items, bins, {}, "gut").names[0] == "gut_bin_001");
}

TEST_CASE("file names are safe and distinct") {
    CHECK(results::file_stems({"bin.1", "../x", "a b", "a/b", "A_B", "-rf", "a_b_2"}) ==
          Names{"bin.1", "_._x", "a_b", "a_b_2", "A_B_3", "_rf", "a_b_2_2"});
}

TEST_CASE("an input that changed after it was read is not written") {
    Items items;
    items.names.push_back("a");
    items.lengths = {4};
    StageHarness test(test::plugin_file("results"), "sequences");
    const test::TempDir folder;
    const std::string changed = GENERATE(">a\nACG\n", ">b\nACGT\n", ">a\nACGT\n>b\nA\n", "");
    test.input("items", items).input("bins", Labels(1)).input("files", Paths{{folder.write("reads", changed)}});
    CHECK_THROWS_WITH(test.run(), mentions("has changed since it was read"));
}
