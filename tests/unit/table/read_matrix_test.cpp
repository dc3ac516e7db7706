#include "read_matrix.hpp"

#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using magloom::table::read_matrix;

TEST_CASE("a table gives the same matrix however it was saved") {
    const std::string text =
        GENERATE("a\t1\t2.5\nb\tNA\t0\n7\t-3\t1e3\n", "name,x,y\r\na,1,2.5\r\nb,4,\r\n7,-3,1000\r\n",
                 ",0,1\na,1,2.5\nb,nan,1\n7,-3,1000", "id;1;2\n\na;1;2,5\nb;;2\n7;-3;1000\n");
    const test::TempDir folder;
    const auto [items, matrix, missing_rows] = read_matrix(folder.write("table", text));
    REQUIRE(items.size() == 3);
    CHECK(missing_rows == matrix.rows - matrix.finite_rows().size());
    CHECK(items.names[2] == "7");
    CHECK(matrix.select(matrix.finite_rows()).values == std::vector<float>{1, 2.5, -3, 1000});
    CHECK_FALSE(matrix.has_row(1));
}

TEST_CASE("a faulty table is refused with its line") {
    const auto [text, message] = GENERATE(Catch::Generators::table<std::string, std::string>({
        {"", "empty"},
        {"name\tx\ty\na\t1\t\nb\t2\tNA\n", "no row has a number in every column"},
        {"a\t1\nb\t2\na\t3\n", "line 3: the name a occurs twice"},
        {"a\t1\nb\t2\nc\tmuch\n", "line 3"},
        {"a\t1\nb\t2\nc\t1\t2\n", "line 3: expected a name and 1 numbers"},
        {"a\t1\nb\t1e60\n", "line 2: the value 1e60 is too large"},
    }));
    const test::TempDir folder;
    CHECK_THROWS_WITH(read_matrix(folder.write("table", text)), Catch::Contains(message));
}
