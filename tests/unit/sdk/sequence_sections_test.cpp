#include "magloom/io/sequence_sections.hpp"

#include <filesystem>
#include <optional>

#include "gzip_members.hpp"
#include "magloom/error.hpp"
#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/spelled_records.hpp"

using namespace magloom;
using test::spell_records;

namespace {

std::optional<std::string> spell_sections(const InputFile& file, unsigned threads, std::uint64_t least_bytes) {
    std::optional<std::string> text;
    with_threads(threads, [&] { text = spell_records(SequenceSections(file, threads, least_bytes)); });
    return text;
}

/// A fifth of the qualities start like a record.
std::string fastq_record(Random& random, std::size_t length) {
    std::string qualities(length, 0);
    for (char& letter : qualities) letter = static_cast<char>('!' + random.below(60));
    if (length > 0 && random.below(5) == 0) qualities[0] = "@>+"[random.below(3)];
    return fmt::format("@{}\n{}\n+\n{}\n", random.below(1000), test::random_dna(random, length), qualities);
}

/// Reads so long that copies from a gzip window soon die out.
const std::string& long_reads() {
    static const std::string kText = [] {
        Random random(1);
        std::string text;
        while (text.size() < 12'000'000) text += fastq_record(random, 20'000 + random.below(20'000));
        return text;
    }();
    return kText;
}

/// A short record whose bases and qualities are wrapped at `width`.
std::string odd_record(Random& random, bool is_fastq, std::size_t width, const std::string& ending) {
    const std::size_t length = random.below(40);
    const auto wrapped = [&](std::string_view alphabet) {
        std::string lines;
        for (std::size_t i = 0; i < length; ++i) {
            lines += alphabet[random.below(alphabet.size())] + (i % width == width - 1 ? ending : "");
        }
        return lines + ending;
    };
    const std::string start = (is_fastq ? "@r" : ">r") + ending + wrapped("ACGT");
    return is_fastq ? start + "+" + ending + wrapped("@+>A") : start;
}

}  // namespace

TEST_CASE("sections give every record of long reads once, plain or in gzip") {
    const std::string form = GENERATE("plain", "one member", "members");
    const unsigned threads = GENERATE(2, 3);
    CAPTURE(form, threads);
    const std::string& text = long_reads();
    const test::TempDir folder;
    const std::string path = folder.write("reads", form == "plain"     ? text
                                                   : form == "members" ? test::members(text, 900'000)
                                                                       : test::member(text));
    const test::TempDir scratch;
    InputFile file(path);
    with_threads(2, [&] { file.leave_bookmarks(scratch.path()); });
    CHECK((spell_sections(file, threads, 500'000) == text));
    CHECK(std::filesystem::is_empty(scratch.path()) == (form == "plain"));

    InputFile again(path);
    again.follow_bookmarks(scratch.path());
    SequenceReader reader(std::move(again));
    CHECK((spell_records(reader) == text));
}

TEST_CASE("sections give what one reader gives, or fail") {
    Random random(2);
    const test::TempDir folder;
    std::size_t successes = 0, failures = 0;
    for (int trial = 0; trial < 400; ++trial) {
        const std::size_t width = trial % 3 == 0 ? 1 + random.below(20) : 100;
        std::string text = trial % 7 == 0 ? "\xef\xbb\xbf\n" : "";
        bool is_fastq = trial % 2 == 0;
        while (text.size() < 1500) {
            text += odd_record(random, is_fastq, width, trial % 5 == 0 ? "\r\n" : "\n");
            if (trial % 11 == 0 && random.below(8) == 0) is_fastq = !is_fastq;
        }
        if (trial % 13 == 0) text.erase(random.below(text.size()), 1);
        const std::string path = folder.write("reads", text);
        const auto given = spell_sections(InputFile(path), 2 + trial % 4, 100 + random.below(200));
        ++(given ? successes : failures);
        INFO(text);
        if (SequenceReader reader(path); given) CHECK(given == spell_records(reader));
    }
    CHECK(successes > 250);
    CHECK(failures > 20);
}

TEST_CASE("FASTQ after FASTA fails in sections too, wherever the cut is") {
    const test::TempDir folder;
    const std::string fastq = "@q\nACGT\n+\nIIII\n";
    for (std::size_t bases = 1; bases < 40; ++bases) {
        const std::string path = folder.write("reads", fmt::format("{0}>a\n{1}\n{0}", fastq, std::string(bases, 'A')));
        CHECK_FALSE(spell_sections(InputFile(path), 2, 16));
    }
}

TEST_CASE("damaged gzip fails in sections, and leaves no bookmarks to follow") {
    const std::string whole = GENERATE(false, true) ? test::members(long_reads(), 900'000) : test::member(long_reads());
    Random random(3);
    const test::TempDir folder;
    REQUIRE(spell_sections(InputFile(folder.write("whole.gz", whole)), 2, 500'000));
    for (int trial = 0; trial < 6; ++trial) {
        std::string bytes = whole + test::member("\n");
        // The first two hit the checksum and the size in the last trailer, which no inflater notices.
        const std::size_t place = trial < 2 ? bytes.size() - 1 - 4 * std::size_t(trial) : random.below(whole.size());
        bytes[place] = static_cast<char>(bytes[place] ^ 1);
        if (trial == 2) bytes.resize(place);
        const std::string path = folder.write("reads.gz", bytes);
        const test::TempDir scratch;
        InputFile file(path);
        with_threads(2, [&] { file.leave_bookmarks(scratch.path()); });
        CHECK_FALSE(spell_sections(file, 2, 500'000));

        InputFile again(path);
        again.follow_bookmarks(scratch.path());
        SequenceReader reader(std::move(again));
        CHECK_THROWS_WITH(spell_records(reader), !mentions("has changed"));
    }
}

TEST_CASE("a file that sections do not suit is left whole and unread") {
    Random random(4);
    std::string short_reads;
    while (short_reads.size() < 2'000'000) short_reads += "@instrument:run:" + fastq_record(random, 100).substr(1);
    const std::string one_record = ">a\n" + std::string(2'000'000, 'A') + "\n";
    const bool is_gzip = GENERATE(false, true);
    const test::TempDir folder;
    InputFile file(folder.write("reads", is_gzip ? test::member(short_reads) : one_record));
    CHECK(SequenceSections(file, 2, 100'000).size() == 0);
    SequenceReader reader(std::move(file));
    CHECK((spell_records(reader) == (is_gzip ? short_reads : one_record)));
}
