#include "resolve.hpp"

#include <algorithm>
#include <filesystem>

#include "magloom/error.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::samples;

namespace {

/// "sample:first+second sample:single".
std::string describe(const Paths& paths) {
    std::string text;
    for (std::uint32_t i = 0; i < paths.files.size(); ++i) {
        const bool is_mate = std::ranges::count(paths.mate_files, i) == 1;
        text += is_mate ? "+" : (i == 0 ? "" : " ") + paths.samples[i] + ":";
        text += std::filesystem::path(paths.files[i]).filename();
    }
    return text;
}

/// Each file holds one read, named by the letter of `reads` at its place.
std::string grouped(const std::vector<std::string>& names, std::string_view reads, std::size_t length = 10) {
    const test::TempDir folder;
    std::vector<ListedFile> files;
    for (std::size_t i = 0; i < names.size(); ++i) {
        files.push_back({folder.write(names[i], fmt::format(">{}\n{}\n", reads[i], std::string(length, 'A')))});
    }
    return describe(group_into_samples(files));
}

std::string from_sheet(std::string_view sheet) {
    const test::TempDir folder;
    for (const char* name : {"a.fa", "b.fa"}) folder.write(std::string("study/") + name, ">x\nACGT\n");
    folder.write("study/c.fa", ">y\nACGT\n");
    return describe(group_into_samples(read_sample_sheet(folder.write("study/sheet", sheet))));
}

}  // namespace

TEST_CASE("pairs and samples are found as sequencers and trimmers name them") {
    CHECK(grouped({"b_2.fq", "a_1.fq", "b_1.fq", "a_2.fq"}, "xxxx") == "b:b_1.fq+b_2.fq a:a_1.fq+a_2.fq");
    CHECK(grouped({"g_1_R1.fq", "g_2_R1.fq", "g_1_R2.fq", "g_2_R2.fq"}, "xxxx") ==
          "g_1:g_1_R1.fq+g_1_R2.fq g_2:g_2_R1.fq+g_2_R2.fq");
    CHECK(grouped({"g_L001_R1_001.fq", "g_L001_R2_001.fq", "g_L002_R1_001.fq", "g_L002_R2_001.fq"}, "xxyy") ==
          "g:g_L001_R1_001.fq+g_L001_R2_001.fq g:g_L002_R1_001.fq+g_L002_R2_001.fq");
    CHECK(grouped({"SRR9.fq", "SRR9_1.fq", "SRR9_2.fq"}, "yxx") == "SRR9:SRR9.fq SRR9:SRR9_1.fq+SRR9_2.fq");
    CHECK(grouped({"g_1_val_1.fq", "g_2_val_2.fq"}, "xx") == "g:g_1_val_1.fq+g_2_val_2.fq");
    CHECK(grouped({"g_1P.fq", "g_1U.fq", "g_2P.fq", "g_2U.fq"}, "xyxz") == "g:g_1P.fq+g_2P.fq g:g_1U.fq g:g_2U.fq");
    CHECK(grouped({"g.R1.day1.fq", "g.R2.day1.fq", "g.R1.day2.fq"}, "xxx") ==
          "g.day1:g.R1.day1.fq+g.R2.day1.fq g.day2:g.R1.day2.fq");
    CHECK(grouped({"a/R1.fq", "a/R2.fq", "b/R1.fq", "b/R2.fq"}, "xxxx") == "a_reads:R1.fq+R2.fq b_reads:R1.fq+R2.fq");
}

TEST_CASE("numbered samples are not taken for mates") {
    CHECK(grouped({"day_1.fq", "day_2.fq"}, "xy") == "day_1:day_1.fq day_2:day_2.fq");
    CHECK(grouped({"day_1.fq", "day_2.fq"}, "xx", 5000) == "day_1:day_1.fq day_2:day_2.fq");
    CHECK(grouped({"s1.fq", "s2.fq"}, "xx") == "s1:s1.fq s2:s2.fq");
}

TEST_CASE("a sheet's files are relative to it, with or without a header") {
    for (const char* sheet :
         {"one\ta.fa\tb.fa\ntwo\tc.fa\n", "one,a.fa\ntwo,c.fa\none,b.fa\n",
          "sample,fastq_1,fastq_2\r\none,a.fa,b.fa\r\ntwo,c.fa,\r\n", "sample\tfiles\none\ta.fa\tb.fa\ntwo\tc.fa\n",
          "group,sample,R1,R2,assembly\n0,one,a.fa,b.fa,x.fa\n0,two,c.fa,NA,x.fa\n"}) {
        INFO(sheet);
        CHECK(from_sheet(sheet) == "one:a.fa+b.fa two:c.fa");
    }
}

TEST_CASE("the columns of given titles are listed, folders too") {
    const test::TempDir folder;
    folder.write("a.fa", "");
    folder.write("spades/contigs.fasta", "");
    const auto listed = [&](std::string_view sheet) {
        std::string text;
        for (const SheetEntry& entry : read_sheet_columns(folder.write("sheet", sheet), {"long_reads", "assembly"})) {
            text += fmt::format("{} {} {} {};", entry.line, entry.sample, entry.title,
                                entry.path.substr(folder.path().size()));
        }
        return text;
    };
    CHECK(
        listed("Long reads;Sample;assembly;# long reads;assembly 2019\na.fa;x;NA;7;no\n\n;y;spades;8;no\n;x;;9;no\n") ==
        "2 x long_reads /a.fa;4 y assembly /spades;");
    CHECK_THROWS_WITH(listed("sample,assembly\nx,spades\ny,NA\n"), Catch::Contains("line 3: sample y has no files"));
    CHECK_THROWS_WITH(listed("x,a.fa\n"), Catch::Contains("needs a header"));
    CHECK_THROWS_WITH(listed("sample,assembly\nx,lost\n"), Catch::Contains("line 2: there is no file"));
    CHECK_THROWS_WITH(listed("sample,assembly\nx,spades\ny,spades,a.fa\nz,spades\n"),
                      Catch::Contains("line 3: has more cells"));
}

TEST_CASE("a faulty sheet is refused at its line") {
    CHECK_THROWS_WITH(from_sheet("one\ta.fa\ntwo\td.fa\n"), Catch::Contains("line 2: there is no file"));
    CHECK_THROWS_WITH(from_sheet("one\tlost_R1.fastq\ntwo\tc.fa\n"), Catch::Contains("line 1: there is no file"));
    CHECK_THROWS_WITH(from_sheet("one\ta.fa\ntwo\t\n"),
                      Catch::Contains("line 2: sample") && Catch::Contains("no files"));
    CHECK_THROWS_WITH(from_sheet("a.fa\tb.fa\n"), Catch::Contains("starts with a sample's name"));
    CHECK_THROWS_WITH(from_sheet("sample\treads\n"), Catch::Contains("lists no sample"));
}
