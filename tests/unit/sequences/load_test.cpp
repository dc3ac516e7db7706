#include "load.hpp"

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
