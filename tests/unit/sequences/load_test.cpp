#include "load.hpp"

#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/silent_context.hpp"

using namespace magloom;

TEST_CASE("sequences past the limit are refused, in one file or over several") {
    const test::TempDir folder;
    test::SilentContext context(folder.path());
    const Paths files{{folder.write("three.fa", ">a\nA\n>b\nC\n>c\nG\n"), folder.write("two.fa", ">d\nT\n>e\nA\n")}};
    const auto load = [&](std::size_t most) {
        return sequences::load_sequences(files, {.most_sequences = most}, context);
    };
    CHECK(load(5).items.size() == 5);
    CHECK_THROWS_WITH(load(4), files.files[1] + ": there are more than 4 sequences");
    CHECK_THROWS_WITH(load(2), files.files[0] + ": there are more than 2 sequences");
}

TEST_CASE("a file that is large enough for sections gives the same items and messages on any number of threads") {
    constexpr std::size_t kRecords = 4000;
    const test::TempDir folder;
    test::SilentContext context(folder.path());
    std::string text;
    for (std::size_t i = 0; i < kRecords; ++i) text += fmt::format(">{}\n{}\n", i, std::string(5000 + i, "AC"[i % 2]));
    const Paths files{{folder.write("whole.fa", text)}};
    const Paths faulty{{folder.write("faulty.fa", text + ">last\nAC!T\n")}};
    with_threads(GENERATE(1, 3), [&] {
        const sequences::Loaded loaded = sequences::load_sequences(files, {}, context);
        REQUIRE(loaded.items.size() == kRecords);
        std::size_t right = 0;
        ReadCursor cursor(loaded.reads);
        for (std::size_t i = 0; i < kRecords; ++i) {
            right += loaded.items.names[i] == std::to_string(i) && loaded.items.gc[i] == float(i % 2) &&
                     cursor[i].length == 5000 + i;
        }
        CHECK(right == kRecords);
        CHECK_THROWS_WITH(sequences::load_sequences(faulty, {}, context), mentions("record 4001 (last): base 3"));
    });
}
