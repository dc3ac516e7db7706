#include "tables.hpp"

#include <array>
#include <cstdio>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/artifacts/paths.hpp"
#include "magloom/testing.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

namespace {

/// "sample=depth,depth,depth ..." for the contigs a, b and c.
std::string read_tables(const std::vector<std::string>& tables) {
    Items contigs;
    for (const char* name : {"a", "b", "c"}) contigs.names.push_back(name);
    contigs.lengths = {100, 200, 4'641'652};
    const test::TempDir folder;
    Paths paths;
    for (const std::string& table : tables) {
        paths.files.push_back(folder.write(fmt::format("t{}.tsv", paths.files.size()), table));
    }
    StageHarness stage(test::plugin_file("depth"), "from-tables");
    const auto& depth = stage.input("items", contigs).input("files", paths).run().output<Matrix>("depth");
    std::string text;
    for (std::size_t i = 0; i < depth.columns; ++i) {
        text += fmt::format("{}={},{},{} ", depth.column_names[i], depth(0, i), depth(1, i), depth(2, i));
    }
    return text;
}

}  // namespace

TEST_CASE("each program's table gives its mean depths, joined by name") {
    const auto table = GENERATE(
        "contigName\tcontigLen\ttotalAvgDepth\tx\tx-var\ty\ty-var\n"
        "c\t4.64165e+06\t9\t3\t7\t6\t7\nb\t200\t7\t2\t7\t5\t7\na\t100\t5\t1\t7\t4\t7\n",
        "Contig Name,Contig Len,Total Avg Depth,x,y\r\na,100,5,1,4\r\nb,200,7,2,5\r\nc,4641652,9,3,6\r\n",
        "Contig\tx Trimmed Mean\tx Mean\tx Variance\ty Mean\ty "
        "RPKM\na\t9\t1\t9\t4\t9\nb\t9\t2\t9\t5\t9\nc\t9\t3\t9\t6\t9\n",
        "contig\tcov_mean_sample_x\tcov_mean_sample_y\n"
        "a.concoct_part_0\t1\t4\nb\t2\t5\nc.concoct_part_0\t2\t5\nc.concoct_part_1\t4\t7\n",
        "contigname\tx\ty\nb\t2\t5\na\t1\t4\nc\t3\t6\nstranger\t0\t0\n",
        ",x_mean,x_var,y_mean,y_var\na,1,9,4,9\nb,2,9,5,9\nc,3,9,6,9\n");
    INFO(table);
    CHECK(read_tables({table}) == "x=1,2,3 y=4,5,6 ");
}

TEST_CASE("tables without a header are named by their files, and a contig that one lacks has no depth") {
    CHECK(read_tables({"a\t1\nb\t2\nc\t3\n", "c\t6\na\t4\n"}) == "t0=1,nan,3 t1=4,nan,6 ");
}

TEST_CASE("a table that would mislead is refused") {
    const auto [table, cause] = GENERATE(Catch::Generators::table<std::string, std::string>({
        {"a\t1\nb\tNaN\n", "line 2"},
        {"a\tnan\nb\t1\n", "line 1"},
        {"a\t1\nb\t-0.5\n", "negative"},
        {"a\t1\nb\t1e300\n", "too large"},
        {"a\t1\t2\nb\t1\t2\nc\t1\n", "line 3"},
        {"a\t1\nb\t1\na\t2\n", "listed again"},
        {"a\t100\t1\nb\t200\t2\n", "lengths"},
        {"contigName\tcontigLen\tx\na\t101\t1\n", "101"},
        {"Contig\tx RPKM\na\t1\n", "no column holds mean depths"},
        {"Sample\tContig\tMean\nx\ta\t1\n", "dense"},
        {"k141_1\t1\nk141_2\t2\n", "do not belong together"},
    }));
    CHECK_THROWS_WITH(read_tables({table}), Catch::Contains(cause));
}

TEST_CASE("depths are spelled as printf spells them") {
    std::vector<float> values{0,    -0.0F,     -2.5F,     1e-4F,     0.5F, 1,   10,
                              1e5F, 100000.5F, 100001.5F, 999999.5F, 1e6F, NAN, INFINITY};
    for (const float value : std::vector(values)) {
        for (const float side : {0.0F, INFINITY}) values.push_back(std::nextafter(value, side));
    }
    for (float value = 1e-6F; value < 1e7F; value *= 1.001F) values.push_back(value);
    for (int i = 0; i < 20'000; ++i) values.push_back(static_cast<float>(i) / 64);
    for (const float value : values) {
        std::array<char, 16> ours{};
        std::array<char, 16> theirs{};
        std::snprintf(theirs.data(), theirs.size(), "%g", value);
        const std::string_view spelled(ours.data(), depth::spell_depth(value, ours.data()));
        if (spelled != theirs.data()) FAIL(spelled << " is not " << theirs.data());
    }
}
