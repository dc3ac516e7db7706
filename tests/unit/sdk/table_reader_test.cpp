#include "magloom/io/table_reader.hpp"

#include "magloom/io/parallel_text.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using Table = std::vector<std::vector<std::string>>;

namespace {
Table read_all(const std::string& text) {
    const test::TempDir folder;
    Table rows;
    for (TableReader table(folder.write("table", text)); table.next();) {
        rows.emplace_back();
        for (std::size_t i = 0; i < table.size(); ++i) rows.back().emplace_back(table[i]);
    }
    return rows;
}
}  // namespace

TEST_CASE("a table reads the same however it was saved") {
    const std::string text =
        GENERATE("name\tbin\na\t1\nb\t2\n", "name,bin\r\na,1\r\nb,2", "name;bin;\na;1;\n;;\nb;2;\n",
                 "name  bin\n a 1\nb\t2\n", "\xef\xbb\xbf\"name\",\"bin\"\n\"a\", \"1\"\n b ,2\n",
                 "Bins, final version\n\nname\tbin\na\t1\n\nb\t2\n", "Bins,\n,\nname,bin\na,1\nb,2\n",
                 "# made today\n#name\tbin\na\t1\n# note\nb\t2\n", "#CAMI\n@Version:0.9\n\n@@name\tbin\na\t1\nb\t2\n",
                 "```\nname\tbin\na\t1\nb\t2\n```\n", "sep=;\nname;bin\na;1\nb;2\n");
    CAPTURE(text);
    CHECK(read_all(text) == Table{{"name", "bin"}, {"a", "1"}, {"b", "2"}});
}

TEST_CASE("cells keep what is not their separator") {
    CHECK(read_all("a len=3\t*,1,2\n") == Table{{"a len=3", "*,1,2"}});
    CHECK(read_all("\"a;\"\"x\"\", y\",b\n") == Table{{"a;\"x\", y", "b"}});
    CHECK(read_all("a\t\nb\t\nc\t1\n") == Table{{"a"}, {"b"}, {"c", "1"}});
    CHECK(read_all("a\t\nb\t1\nc\t1\n") == Table{{"a"}, {"b", "1"}, {"c", "1"}});
    CHECK(read_all("@Key:value,\n@run:1,b\n") == Table{{"@run:1", "b"}});
    CHECK(read_all("").empty());
    CHECK_THROWS_WITH(read_all("a,1\n\nb,2\n\"c,3\n"), Catch::Contains("line 4: a quotation mark"));
}

TEST_CASE("wide rows are split wherever their separators fall") {
    const char separator = GENERATE('\t', ',');
    Table rows(70);
    std::string text;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t column = 0; column < 30; ++column) {
            // The filler differs from the separator only in its top bit.
            const auto& cell = rows[row].emplace_back(column % 29 == 0 ? row + 1 : column % 7, separator | '\x80');
            text += cell + (row % 2 == 0 ? "" : " ") + (column < 29 ? separator : '\n');
        }
    }
    CHECK(read_all(text) == rows);
}

TEST_CASE("rows past the sampled opening keep their line numbers") {
    std::string text = "title\n";
    for (int i = 2; i <= 200; ++i) text += fmt::format("row,{}\n", i);
    const test::TempDir folder;
    TableReader table(folder.write("table", text));
    while (table.next()) REQUIRE(table.whole_number(1, "line") == table.line_number());
    CHECK(table.line_number() == 200);
}

TEST_CASE("the rest of a table is read in parts, and its first fault is the one named") {
    const int last = GENERATE(10, 30'000);
    const int read_before = GENERATE(0, 1, 70);
    std::string text = "title\n";
    for (int i = 2; i <= last; ++i) text += fmt::format("{:x>40},{}\n", "", i);
    const test::TempDir folder;
    const auto count_rows = [&](const std::string& content) {
        TableReader table(folder.write("table", content));
        int count = 0;
        while (count < read_before && table.next()) ++count;
        const auto parse = [](TableReader& rows, int& found) {
            for (; rows.next(); ++found) {
                if (rows.whole_number(1, "line") != rows.line_number()) rows.fail("misnumbered");
            }
        };
        with_threads(4, [&] { read_in_parts<int>(table, parse, [&](int found) { count += found; }); });
        return count;
    };
    CHECK(count_rows(text) == last - 1);
    if (last < read_before) return;
    CHECK_THROWS_WITH(count_rows(text + text), Catch::Contains(fmt::format("line {}: the line is missing", last + 1)));
}

TEST_CASE("numbers are plain, or refused with their place") {
    const test::TempDir folder;
    TableReader table(folder.write("table", "Contig ID;1,5;1e3;12.0;25.000;NaN;-1\n"));
    REQUIRE(table.next());
    CHECK(table.find({"bin", "contigid"}) == 0);
    CHECK(table.number(1, "depth") == 1.5);
    CHECK(table.whole_number(2, "length") == 1000);
    CHECK(table.whole_number(3, "length") == 12);
    CHECK_THROWS_WITH(table.whole_number(4, "length"), Catch::Contains("line 1: the length in column 5 is '25.000'"));
    CHECK_THROWS_AS(table.number(5, "depth"), InputError);
    CHECK_THROWS_AS(table.whole_number(6, "length"), InputError);
    CHECK_THROWS_WITH(table.number(7, "depth"), Catch::Contains("missing"));
}
