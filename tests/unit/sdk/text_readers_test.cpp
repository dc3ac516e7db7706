#include <array>

#include "magloom/io/line_reader.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

namespace {

using Record = std::array<std::string, 3>;

std::vector<Record> read_records(const std::string& text) {
    const test::TempDir folder;
    SequenceReader reader(folder.write("reads", text));
    std::vector<Record> records;
    PackedBatch packed;
    for (RecordBatch batch; reader.next(batch);) {
        for (std::size_t i = 0; i < batch.records.size(); ++i) {
            batch.pack(i, packed);
            const auto& [header, bases, qualities] = batch.records[i];
            records.push_back({std::string(header), std::string(bases), std::string(qualities)});
        }
    }
    return records;
}

std::string wrapped(const std::string& text, std::size_t width, const std::string& newline) {
    std::string lines;
    for (std::size_t at = 0; at < text.size(); at += width) lines += text.substr(at, width) + newline;
    return text.empty() ? newline : lines;
}

}  // namespace

TEST_CASE("records come back whole however they are wrapped, and wherever a batch ends") {
    const bool fastq = GENERATE(false, true);
    const std::string newline = GENERATE("\n", "\r\n");
    const std::size_t width = GENERATE(61, 1 << 30);
    Random random(width + newline.size());
    const std::string pool = test::random_dna(random, 30'000);
    std::vector<Record> expected;
    std::string text = "\xef\xbb\xbf";
    for (int i = 0; i < 200; ++i) {
        std::string bases = pool.substr(0, i % 50 == 0 ? 0 : random.below(pool.size()));
        while (i == 77 && bases.size() < 2'500'000) bases += pool;
        const std::string qualities(fastq ? bases.size() : 0, "@+>I"[i % 4]);
        const Record& record = expected.emplace_back(Record{fmt::format("r{} a>b @c", i), bases, qualities});
        text.append(fastq ? "@" : ">").append(record[0]).append(newline).append(wrapped(bases, width, newline));
        if (fastq) text += "+" + newline + wrapped(qualities, width, newline);
        if (i % 7 == 0) text += newline;
    }
    text.resize(text.size() - newline.size());
    const bool same = read_records(text) == expected;
    CHECK(same);
}

TEST_CASE("a malformed record is named") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"@a\nAC\n+\nII\n@b\nACGT\n+\nII", "record 2 (b): is cut short"},
        {"@a\nAC\n+\nII\n@b\nAC", "record 2 (b): is cut short"},
        {"@a\nAC\n+\nIII\n", "record 1 (a): has 2 bases but 3 qualities"},
        {"@a\nACG\n+\nII\n@bb\nA\n+\nI\n", "record 1 (a): has 3 bases but 2 qualities"},
        {"@a\nAC\n@b\nAC\n+\nII\n", "record 1 (a): has no '+' line"},
        {"My reads\n>a\nAC\n", "record 1: should start with '>'"},
        {">a\nAC\n>b\nA1C\n", "record 2 (b): base 2 is '1'"},
        {">a\nAC>b\nAC\n", "record 1 (a): base 3 is '>'"},
        {">a\nAC\n> \nAC\n", "record 2: has no name"},
        {">a\rAC\r>b\rAC\r", "lone CR"},
    }));
    CHECK_THROWS_WITH(read_records(text), mentions("/reads, record") && mentions(message));
}

TEST_CASE("lines end at LF, CRLF or CR, also across the reader's buffer") {
    const std::string newline = GENERATE("\n", "\r\n", "\r");
    const test::TempDir folder;
    const std::vector<std::string> expected{"first", "", std::string((1 << 18) - 9 - 2 * newline.size(), 'x'),
                                            std::string(600'000, 'y'), "last"};
    std::string text = "\xef\xbb\xbf";
    for (const auto& line : expected) text += line + newline;
    LineReader reader(folder.write("lines", text));
    std::vector<std::string> found;
    for (std::string_view line; reader.next(line);) found.emplace_back(line);
    const bool same = found == expected;
    CHECK(same);
}
