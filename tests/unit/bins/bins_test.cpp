#include <fmt/core.h>

#include "assign.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::bins;
using Words = std::vector<std::string>;

namespace {

Items contigs_named(const Words& names) {
    Items items;
    for (const auto& name : names) items.names.push_back(name);
    items.lengths.assign(names.size(), 4);
    return items;
}

/// The name of each contig's bin, or "".
Words bins_in(const std::string& path, const Items& contigs, Conflicts conflicts = Conflicts::refuse,
              const Assembly* assembly = nullptr) {
    Words notes;
    const Labels labels =
        label_contigs(read_listings({path}, &contigs, {}, notes).at(0), contigs, assembly, conflicts, notes);
    Words names;
    for (const auto group : labels.groups) names.push_back(group == Labels::kNone ? "" : labels.names[group]);
    return names;
}

Words bins_of(const std::string& table, const Items& contigs = contigs_named({"c1", "c2", "c3", "c4"})) {
    return bins_in(test::TempDir().write("bins", table), contigs);
}

}  // namespace

TEST_CASE("every program's table gives the same bins") {
    const std::string table =
        GENERATE("c1\t1\nc2\t1\nc3\t2\nc4\t0\n", "ContigName\tClusterId\nc1\t1\nc2\t1\nc3\t2\nc4\t0\n",
                 "contig_id,cluster_id\r\nc3,2\r\nc1,1\r\nc2,1\r\n", "clustername\tcontigname\n1\tc1\n1\tc2\n2\tc3\n",
                 "1\tc1\n1\tc2\n2\tc3\n", "contig\tbin\nc1\t1\nc2\t1\nc3\t2\nc4\t-1\n",
                 "@Version:0.9\n@@SEQUENCEID\tTAXID\tBINID\nc1\t9\t1\nc2\t9\t1\nc3\t9\t2\n",
                 "Kontig;Gruppe\nc1;1\nc2;1\nc3;2\nc4;unbinned\nTotal;\n", "c1 flag=1\t1\nc2\t1\nc3\t2\nc3\t2\nc4\t\n");
    CAPTURE(table);
    CHECK(bins_of(table) == Words{"1", "1", "2", ""});
}

TEST_CASE("a cluster may be named after a contig, or anything else") {
    CHECK(bins_of("c2\tc1\nc2\tc2\nc3\tc3\n") == Words{"c2", "c2", "c3", ""});
    CHECK(bins_of("c1,Bacilli_unclassified\nc2,bin.tooShort\n") == Words{"Bacilli_unclassified", "", "", ""});
    CHECK(bins_of("c1,../x\nc2,my bin\n") == Words{"../x", "my bin", "", ""});
}

TEST_CASE("0 is a bin except in MetaBAT2's table") {
    CHECK(bins_of("c1,0\nc2,1\n") == Words{"0", "1", "", ""});
    CHECK(bins_of("contig\tbin\nc1\t0\nc2\t1\n") == Words{"0", "1", "", ""});

    Items contigs;
    std::string metabat_with_commas;
    std::string concoct_with_tabs;
    for (std::uint32_t i = 0; i < 100; ++i) {
        contigs.names.push_back(fmt::format("c{}", i));
        contigs.lengths.push_back(100 + 50 * i);
        metabat_with_commas += fmt::format("c{},{}\n", i, i < 30 ? 0 : 1 + i % 3);
        if (i >= 20) concoct_with_tabs += fmt::format("c{}\t{}\n", i, i % 3);
    }
    CHECK(bins_of(metabat_with_commas, contigs)[0].empty());
    CHECK(bins_of(concoct_with_tabs, contigs)[21] == "0");
}

TEST_CASE("faulty tables are refused with examples") {
    CHECK_THROWS_WITH(bins_of("c1,a\nc2,a\nc1,b\n"), Catch::Contains("'c1' is in 'a' and 'b'"));
    CHECK_THROWS_WITH(bins_of("k7,a\nk8,a\n"), Catch::Contains("'k7', 'k8'") && Catch::Contains("'c1'"));
    CHECK_THROWS_WITH(bins_of("c1\nc2\n"), Catch::Contains("one column"));
    CHECK_THROWS_WITH(bins_of("@@SEQUENCEID\tBINID\nc1\t1\n@@SEQUENCEID\tBINID\n"), Catch::Contains("second sample"));
}

TEST_CASE("a folder's FASTA files are its bins, without the leftovers") {
    const test::TempDir folder;
    const Items contigs = contigs_named({"c1", "c2", "c3"});
    folder.write("bin.1.fa", ">c2 depth=3\nACGT\n");
    folder.write("res.002.FASTA", ">c1\nAC\nGT\n");
    folder.write("bin.unbinned.fa", ">c3\nACGT\n");
    folder.write("res.log", "done");
    CHECK(bins_in(folder.path(), contigs) == Words{"res.002", "bin.1", ""});
    folder.write("bin.3.fa", ">c1\nACGT\n");
    CHECK_THROWS_WITH(bins_in(folder.path(), contigs), Catch::Contains("more than one"));
    CHECK(bins_in(folder.path(), contigs, Conflicts::unbin) == Words{"", "bin.1", ""});
    folder.write("bin.3.fa", ">c3\nACGTT\n");
    CHECK_THROWS_WITH(bins_in(folder.path(), contigs), Catch::Contains("5 bases"));
}

TEST_CASE("bins may name the nodes of MEGAHIT's FASTG") {
    Assembly assembly;
    for (const char* name : {"NODE_1", "NODE_2"}) assembly.segment_names.push_back(name);
    assembly.path_offsets = {0, 1, 2};
    assembly.path_steps = {Strand::of(1, false), Strand::of(0, false)};
    const test::TempDir folder;
    CHECK(bins_in(folder.write("bins.csv", "NODE_1,a\n"), contigs_named({"k99_7", "k99_2"}), Conflicts::refuse,
                  &assembly) == Words{"", "a"});
}

TEST_CASE("the truth takes lengths from its third column, or from the contigs") {
    const test::TempDir folder;
    const Items contigs = contigs_named({"c1", "c2"});
    Words notes;
    const auto lengths_of = [&](const std::string& text) {
        const Listing listing = read_table(folder.write("truth", text), &contigs, {.is_truth = true}, notes);
        return distinct_rows(listing, &contigs, Conflicts::refuse, notes).rows.lengths;
    };
    CHECK(lengths_of("c1\t0\t10\nc2\t1\t20\n") == std::vector<std::uint32_t>{10, 20});
    CHECK(lengths_of("c1,x\nc9,x\n") == std::vector<std::uint32_t>{4, 0});
    CHECK_THROWS_WITH(lengths_of("c1\tx\t10\nc2\tx\tlong\n"), Catch::Contains("line 2"));
}

TEST_CASE("a table of many parts keeps the columns that its start had") {
    Words names;
    Words expected;
    std::string table;
    for (int i = 0; i < 20'000; ++i) {
        names.push_back(fmt::format("{:c>40}", i));
        expected.push_back(i % 9 == 0 ? "" : fmt::format("bin.{}", i / 700));
        table += fmt::format("{}\t{}\n", i % 9 == 0 ? "unbinned" : expected.back(), names.back());
    }
    const Items contigs = contigs_named(names);
    const bool same = bins_of(table, contigs) == expected;
    CHECK(same);
    CHECK_THROWS_WITH(bins_of(table + "@@SEQUENCEID\tBINID\n", contigs),
                      Catch::Contains("line 20001: a second sample"));
}

TEST_CASE("a first row without digits is no header if its label recurs, however far down") {
    const bool recurs = GENERATE(false, true);
    std::string table = "chromosome\tEcoli\n";
    for (int row = 0; row < 6000; ++row) table += fmt::format("c{}\tother\n", row);
    if (recurs) table += "plasmid1\tEcoli\n";
    Words notes;
    const Listing listing = read_table(test::TempDir().write("truth", table), nullptr, {.is_truth = true}, notes);
    CHECK(listing.rows.size() == (recurs ? 6002 : 6000));
}
