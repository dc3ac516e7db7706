#include "describe.hpp"
#include "folder.hpp"
#include "headers.hpp"
#include "magloom/error.hpp"
#include "path_file.hpp"
#include "placement.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::assembly;
using namespace magloom::test;
using Words = std::vector<std::string>;

TEST_CASE("GFA links are kept once, wherever their segments are declared") {
    const GraphFile file = graph_of(
        "H\tVN:Z:1.2\r\nL\tb\t+\ta\t-\t0M\nS\ta\tACGT\tKC:i:8\nS\tb\t\tLN:i:70\tDP2:f:9\tDP:f:1.5\na\tb\t0\n"
        "L\ta\t+\tb\t-\t7M1I5M\nS\tc\t*\tdp:i:3\tts:B:I,1\nJ\tb\t+\tc\t+\t*\nL\tc\t+\tc\t+\t0M\n"
        "P\tp\ta+,b-;c+\t*\nW\tsample\t0\tw\t0\t9\t>c<a");
    CHECK(spell_links(file.graph) == Words{"a+ b-", "b+ c+", "c+ c+"});
    CHECK(file.graph.segment_lengths == std::vector<std::uint32_t>{4, 70, 0});
    CHECK(file.graph.segment_coverage == std::vector<float>{2, 1.5, 3});
    REQUIRE(file.paths.size() == 2);
    CHECK(spell(file.graph, file.paths[0].steps) == "a+ b- c+");
    CHECK(file.paths[1].name == "w");
    CHECK(spell(file.graph, file.paths[1].steps) == "c+ a-");
}

TEST_CASE("FASTG's two strands make one segment") {
    const GraphFile file = graph_of(
        ">EDGE_7_length_6_cov_2.5':EDGE_9_length_4_cov_1;\nTTT\nTTT\n>EDGE_7_length_6_cov_2.5;\nAAA\nAAA\n"
        ">EDGE_9_length_4_cov_1;\nACGG\n>EDGE_9_length_4_cov_1':EDGE_7_length_6_cov_2.5;\nCCGT\n");
    CHECK(spell_links(file.graph) == Words{"EDGE_7- EDGE_9+"});
    CHECK(file.graph.segment_lengths == std::vector<std::uint32_t>{6, 4});
    CHECK(file.graph.segment_coverage[0] == 2.5F);
}

TEST_CASE("ASQG overlaps are oriented by their coordinates") {
    const auto [edge, link] = GENERATE(table<std::string, std::string>({{"6 9 10 0 3 10 0 -1", "a+ b+"},
                                                                        {"6 9 10 6 9 10 1 -1", "a+ b-"},
                                                                        {"0 3 10 0 3 10 1 -1", "a- b+"},
                                                                        {"0 3 10 6 9 10 0 -1", "a- b-"}}));
    CHECK(spell_links(graph_of("HT\tVN:i:1\nVT\ta\tACGT\nED\ta b " + edge).graph) == Words{link});
}

TEST_CASE("a faulty graph is refused with its line and cause") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"", "is empty"},
        {"name,bin\n", "holds no segments"},
        {"S\ta\t*\nS\ta\t*\n", "line 2: the segment 'a' is declared twice"},
        {"S\ta\t*\nL\ta\t+\tb\t+\t0M\n", "line 2: names the segment 'b'"},
        {"S\ta\t*\nL\ta\t+\ta", "line 2: a link needs"},
        {"S a ACGT\n", "tabs"},
        {"H\tVN:Z:2.0\n", "GFA 2"},
        {"S\ta\t*\tLN:i:x\n", "'LN:i:x'"},
        {">contig_1\nACGT\n", "FASTA"},
    }));
    CHECK_THROWS_WITH(graph_of(text), Catch::Contains(message));
}

TEST_CASE("a graph and its paths are whole when they span many parts") {
    constexpr std::uint32_t kCount = 6000;
    const std::string bases(60, 'C');
    const bool fastg = GENERATE(false, true);
    std::string text;
    std::string paths;
    for (std::uint32_t i = 0; i < kCount; ++i) {
        const std::uint32_t next = (i + kCount / 2 + 1) % kCount;
        text += fastg ? fmt::format(">{}:{};\n{}\n{}\n", i, next, bases, bases)
                      : fmt::format("L\t{0}\t+\t{1}\t+\t0M\nS\t{0}\t{2}{2}\n", i, next, bases);
        paths += fmt::format("{0}{1}\n{1}+;\n{2}+\n{0}{1}'\n{2}-;\n{1}-\n", bases, i, next);
    }
    const GraphFile file = graph_of(text);
    const TempDir folder;
    const auto named = read_paths(folder.write("paths", paths), file);
    REQUIRE(file.graph.segment_lengths == std::vector<std::uint32_t>(kCount, 120));
    REQUIRE(named.size() == kCount);
    CHECK(file.graph.links.size() == kCount);
    CHECK(std::ranges::all_of(named, [&](const NamedPath& path) {
        return path.steps.size() == 2 && has_link(file.graph, {path.steps[0], path.steps[1]}) &&
               path.name == bases + std::to_string(path.steps[0].segment());
    }));
    CHECK(file.sequences.back().base(119) == 1);
    CHECK_THROWS_WITH(
        graph_of(text + (fastg ? ">7;\nA\nA\n>x;\nA\n" : "S\t7\tA\n")),
        Catch::Contains(fmt::format("line {}: the segment '7' is declared twice", (fastg ? 3 : 2) * kCount + 1)));
}

TEST_CASE("each assembler's paths are read") {
    const auto [prefix, text] = GENERATE(table<std::string, std::string>({
        {"", "c\n1+,2-;\n3+\nc'\n3-;\n2+,1-\n"},
        {"edge_",
         "#seq_name\tlength\tcov.\tcirc.\trepeat\tmult.\talt_group\tgraph_path\n"
         "c\t9\t7\tN\tN\t1\t*\t*,1,-2,??,3,*\n"},
        {"contig_", "c\t9\t7\t-\t-\t1\t1,-2,3\n"},
        {"", "c length=9 circular=no\t1\t2-\t3\n"},
    }));
    const GraphFile file = graph_of(fmt::format("S\t{0}1\t*\nS\t{0}2\t*\nS\t{0}3\t*\n", prefix));
    const TempDir folder;
    const auto paths = read_paths(folder.write("paths", text), file);
    REQUIRE(paths.size() == 1);
    CHECK(spell(file.graph, paths[0].steps) == fmt::format("{0}1+ {0}2- {0}3+", prefix));
}

TEST_CASE("paths of another graph, or cut short, are refused") {
    const GraphFile file = graph_of("S\t1\t*\nS\t2\t*\nL\t1\t+\t1\t+\t0M\n");
    const TempDir folder;
    CHECK_THROWS_WITH(read_paths(folder.write("a", "c\n8+\n"), file), Catch::Contains("segment '8'"));
    CHECK_THROWS_WITH(read_paths(folder.write("b", "c\n1+;\n"), file), Catch::Contains("cut short"));
    CHECK_THROWS_WITH(read_paths(folder.write("c", "c\n1+,2+,1+,2+,1+,2+,1+,2+,1+,2+,1+\n"), file),
                      Catch::Contains("follow no link"));
}

TEST_CASE("headers give coverage and circles") {
    const TempDir folder;
    const Contigs contigs({"NODE_1_length_1_cov_2.5", "k99_1", "ctg4", "s1.ctg000002c", "x"}, Words(5, "A"));
    Assembly facts = without_graph(5);
    const std::string first = ">NODE_1_length_1_cov_2.5\nA\n>k99_1 flag=3 multi=4.0 len=1\nA\n";
    const std::string rest = ">ctg4 length=1 coverage=6 circular=no\nA\n>s1.ctg000002c\nA\n>x\nA\n";
    const bool in_order = GENERATE(true, false);
    add_header_facts(folder.write("contigs.fa", in_order ? first + rest : rest + first), contigs.items, facts);
    CHECK(facts.circular == std::vector<std::uint8_t>{0, 1, 0, 1, 0});
    CHECK(std::vector(facts.coverage.begin(), facts.coverage.begin() + 3) == std::vector<float>{2.5, 4, 6});
    CHECK(std::isnan(facts.coverage[4]));
}

TEST_CASE("a folder's files are found, and scaffolds get their own paths") {
    const TempDir folder;
    for (const char* name : {"contigs.fasta.gz", "scaffolds.fasta", "contigs.paths", "scaffolds.paths",
                             "assembly_graph.fastg", "assembly_graph_with_scaffolds.gfa"}) {
        folder.write(name, "");
    }
    const AssemblyFiles files = find_assembly_files(folder.path(), {});
    CHECK(files.contigs == folder.path() + "/contigs.fasta.gz");
    CHECK(files.graph == folder.path() + "/assembly_graph_with_scaffolds.gfa");
    CHECK(files.paths == folder.path() + "/contigs.paths");
    CHECK(find_assembly_files(folder.path(), {"scaffolds.fasta", {}, {}}).paths == folder.path() + "/scaffolds.paths");
    CHECK_THROWS_AS(find_assembly_files(TempDir().path(), {}), InputError);
}
