#include <array>

#include "io/fastx_records.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/io/parallel_text.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/large_array.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

namespace {

using Record = std::array<std::string, 3>;

struct Reading {
    std::vector<Record> records;
    std::vector<std::size_t> batch_sizes;
};

Reading read_on(unsigned threads, const std::string& text) {
    const test::TempDir folder;
    Reading reading;
    with_threads(threads, [&] {
        SequenceReader reader(folder.write("reads", text));
        PackedBatch packed;
        for (RecordBatch batch; reader.next(batch);) {
            reading.batch_sizes.push_back(batch.records.size());
            for (std::size_t i = 0; i < batch.records.size(); ++i) {
                batch.pack(i, packed);
                const auto& [header, bases, qualities] = batch.records[i];
                reading.records.push_back({std::string(header), std::string(bases), std::string(qualities)});
            }
        }
    });
    return reading;
}

std::vector<Record> read_records(const std::string& text) { return read_on(4, text).records; }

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
    const Reading reading = read_on(4, text);
    const bool same = reading.records == expected;
    CHECK(same);
    CHECK(reading.batch_sizes == read_on(1, text).batch_sizes);
}

TEST_CASE("qualities that look like records mislead no thread") {
    const std::string bases(400'000, 'A');
    std::string qualities;
    std::string lines;
    for (std::size_t i = 0; i < bases.size() / 100; ++i) {
        const std::string line(100, "@I+I"[i % 4]);
        qualities += line;
        lines += line + '\n';
    }
    std::string text;
    for (int i = 0; i < 8; ++i) text += fmt::format("@r\n{}\n+\n{}", bases, lines);
    const bool same = read_records(text) == std::vector(8, Record{"r", bases, qualities});
    CHECK(same);
}

TEST_CASE("lines of uneven width are joined") {
    const std::string lines =
        GENERATE("ACGT\nA\nCG\nTACG\nT\n", "ACGT\nACG \nT\n\nAC\nGT", "AC\r\nGTA\nCG\r\nT\n\nACGT \n");
    CHECK(read_records(">a\n" + lines) == std::vector{Record{"a", "ACGTACGTACGT", ""}});
}

TEST_CASE("a fault deep in a file has its record's number") {
    const std::string record = fmt::format("@r\n{0}\n+\n{0}\n", std::string(500, 'A'));
    std::string text;
    for (int i = 1; i <= 6000; ++i) text += i == 3500 || i == 4700 ? "@bad\nAC\n+\nIII\n" : record;
    CHECK_THROWS_WITH(read_records(text), mentions("record 3500 (bad): has 2 bases but 3 qualities"));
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

TEST_CASE("parts hold every line once, under its number, and end only where they may") {
    const std::string newline = GENERATE("\n", "\r\n", "\r");
    const test::TempDir folder;
    std::string text = "1";
    for (int i = 2; i <= 20'000; ++i) text += fmt::format("{}{:0{}}", newline, i, i == 777 ? 600'000 : 50);
    LineReader reader(folder.write("lines", text));
    std::string_view first;
    reader.next(first);
    reader.put_back(first);

    using Numbers = std::vector<std::uint64_t>;
    std::vector<Numbers> parts;
    const auto parse = [](LineReader& lines, Numbers& numbers) {
        for (std::string_view line; lines.next(line);) {
            if (std::stoull(std::string(line)) != numbers.emplace_back(lines.line_number())) lines.fail("misnumbered");
        }
    };
    const LineReader::MayCut by_tens = [](std::string_view before, std::string_view after) {
        return before.ends_with('0') && after.ends_with('1');
    };
    with_threads(4, [&] {
        read_in_parts<Numbers>(reader, parse, [&](const Numbers& numbers) { parts.push_back(numbers); }, by_tens);
    });
    CHECK(parts.size() > 2);
    std::uint64_t last = 0;
    for (const Numbers& part : parts) {
        CHECK(part.front() == std::exchange(last, part.back()) + 1);
        CHECK(last % 10 == 0);
    }
    CHECK(last == 20'000);
}

#ifndef __SANITIZE_THREAD__  // It would fill several bytes of its own for each that is read.
TEST_CASE("a record may take 3 GiB, and no more") {
    constexpr std::size_t kLimit = std::size_t{3} << 30;
    LargeArray<char> endless_header(kLimit + 1);  // Pages that are only read take no memory.
    endless_header[0] = '>';
    RecordBatch batch;
    batch.path = "reads.fa";
    CHECK(split_records({endless_header.data(), kLimit}, false, batch).size() == kLimit);
    CHECK_THROWS_WITH(split_records({endless_header.data(), kLimit + 1}, false, batch),
                      "reads.fa, record 1: takes more than 3 GiB");
}
#endif
