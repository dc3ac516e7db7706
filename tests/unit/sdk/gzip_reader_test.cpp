#include "io/gzip_reader.hpp"

#include <array>
#include <deque>
#include <set>

#include "gzip_members.hpp"
#include "io/gzip_blocks.hpp"
#include "magloom/error.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using test::member, test::members;

namespace {

constexpr GzipReader::Sizes kSmall{.least_file = 1, .least_stretch = 100'000, .round = 1'200'000};

ReadAt reader_of(std::string_view file) {
    return [file](std::uint64_t offset, char* buffer, std::size_t size) {
        return file.copy(buffer, size, std::min(offset, file.size()));
    };
}

/// Each name is copied from the last, so the window is never forgotten.
std::string short_reads(std::size_t size) {
    Random random(1);
    std::string text;
    while (text.size() < size) text += fmt::format(">run {}\n{}\n", text.size(), test::random_dna(random, 100));
    return text.substr(0, size);
}

/// Little of it is copied, so the window is soon forgotten. A few bytes have every value.
std::string noise(std::size_t size) {
    Random random(2);
    std::string text(size, 0);
    for (std::size_t i = 0; i < size; ++i) {
        text[i] = static_cast<char>(i % 30'000 == 0 ? random.below(256) : '!' + random.below(90));
    }
    return text;
}

/// The bit at which each block starts, as zlib finds them in order.
std::set<std::uint64_t> true_blocks(std::string_view file, std::string text) {
    z_stream stream{};
    REQUIRE(inflateInit2(&stream, test::kWithGzipHeader) == Z_OK);
    stream.next_in = test::zlib_input(file);
    stream.avail_in = file.size();
    stream.next_out = reinterpret_cast<Bytef*>(text.data());
    stream.avail_out = text.size();
    std::set<std::uint64_t> bits;
    while (inflate(&stream, Z_BLOCK) == Z_OK) {
        if ((stream.data_type & 64) == 0) bits.insert(8 * stream.total_in - stream.data_type % 8);
    }
    inflateEnd(&stream);
    return bits;
}

std::string stretches_of(GzipStretchReader& reader) {
    std::string text;
    std::optional<BookmarkWriter> none;
    for (auto round = reader.next_round(none); !round.empty(); round = reader.next_round(none)) {
        for (const std::string_view stretch : round) text += stretch;
    }
    return text;
}

/// The text, with the message of a fault in place of the piece in which it was met.
std::string read_all(std::string_view file, unsigned threads, void (GzipReader::*use)(std::string) = nullptr,
                     const std::string& bookmarks = "") {
    std::string text;
    with_threads(threads, [&] {
        GzipReader reader("file", reader_of(file), file.size(), kSmall);
        if (use) (reader.*use)(bookmarks);
        std::string piece(70'001, ' ');
        try {
            for (std::size_t count = piece.size(); count == piece.size();) {
                text.append(piece, 0, count = reader.read(piece.data(), piece.size()));
            }
        } catch (const InputError& error) {
            text += error.what();
        }
        if (threads > 1 && text.size() > 1'000'000) CHECK(reader.ready_end() > 0);
    });
    return text;
}

}  // namespace

TEST_CASE("a guessed gzip block is the next that zlib finds") {
    const std::string text = short_reads(1'000'000);
    const std::string file = member(text, GENERATE(1, 6));
    const std::set<std::uint64_t> blocks = true_blocks(file, text);
    REQUIRE(blocks.size() > 20);
    for (std::uint64_t offset = 0; 8 * offset < *std::prev(blocks.end(), 2); offset += 2999) {
        CHECK(guess_gzip_block(reader_of(file), offset) == *blocks.lower_bound(8 * offset));
    }
    CHECK_FALSE(guess_gzip_block(reader_of(file), file.size()));
}

TEST_CASE("a stretch of gzip ends at a block and nowhere else") {
    const std::string text = short_reads(300'000);
    const std::string file = member(text);
    GzipStretch stretch(text.size());
    const std::string window(GzipInflater::kWindowBytes, 0);
    for (const std::uint64_t block : true_blocks(file, text)) {
        for (std::uint64_t end = block - 9; end < block + 9; ++end) {
            CHECK(stretch.inflate(reader_of(file), 0, end, window) == (end == block));
        }
    }
}

TEST_CASE("stretches alone give the whole text of an ordinary gzip file") {
    const bool is_forgotten = GENERATE(false, true);
    const std::string text = is_forgotten ? noise(3'000'000) : short_reads(3'000'000);
    const std::string file = GENERATE(false, true) ? members(text, 500'000) : member(text);
    const std::size_t threads = GENERATE(4, 7);
    GzipStretchReader reader(reader_of(file), file.size(), GENERATE(30'000, 700'000), [&] { return threads; });
    CHECK((stretches_of(reader) == text));
    CHECK(reader.rest().bit == kEndOfFile);
}

TEST_CASE("few threads give up stretches that are all inflated twice") {
    const bool is_forgotten = GENERATE(false, true);
    const std::string text = is_forgotten ? noise(6'000'000) : short_reads(6'000'000);
    const std::string file = member(text);
    const std::size_t threads = GENERATE(1, 2);
    GzipStretchReader reader(reader_of(file), file.size(), 1'000'000, [&] { return threads; });
    const std::string given = stretches_of(reader);
    CHECK(text.starts_with(given));
    CHECK(given.empty() == (threads == 1));
    CHECK((given == text) == (is_forgotten && threads == 2));
}

TEST_CASE("a stretch is inflated twice only until the window is forgotten") {
    const bool is_forgotten = GENERATE(false, true);
    const std::string file = member(is_forgotten ? noise(2'000'000) : short_reads(2'000'000));
    GzipStretch stretch(2'000'000);
    const std::uint64_t start = guess_gzip_block(reader_of(file), 50'000).value_or(0);
    REQUIRE(stretch.inflate(reader_of(file), start, kEndOfFile, ""));
    CHECK((stretch.twin_size() < stretch.text().size() / 4) == is_forgotten);
}

TEST_CASE("one thread takes over where gzip cannot be cut into stretches") {
    const std::string usual = short_reads(1'000'000);
    const std::string nested = member(usual);
    const std::array<std::pair<std::string, std::string>, 5> oddities{{
        {usual, member(usual, 0)},
        {usual, member(usual, 1, Z_FIXED)},
        {std::string(2'000'000, 'N'), member(std::string(2'000'000, 'N'))},
        {usual, members(usual, 2000)},
        {nested, member(nested, 0)},  // Stored text that looks like blocks.
    }};
    const auto& [odd_text, odd_file] = oddities.at(GENERATE(range(0, 5)));
    const std::string text = usual + usual + usual + usual + usual + odd_text + usual;
    const std::string file = nested + nested + nested + nested + nested + odd_file + nested;
    const test::TempDir scratch;
    CHECK((read_all(file, 7, &GzipReader::leave_bookmarks, scratch.path() + "/marks") == text));
    CHECK((read_all(file, 2, &GzipReader::follow_bookmarks, scratch.path() + "/marks") == text));
}

TEST_CASE("long stretches leave a bookmark every few megabytes") {
    const std::string text = noise(12'000'000);
    const std::size_t longest_member = GENERATE(0, 500'000, 4'000'000);
    const std::string file = longest_member > 0 ? members(text, longest_member) + member("") : member(text);
    const test::TempDir scratch;
    const std::string marks = scratch.path() + "/marks";
    with_threads(2, [&] {
        GzipReader reader("file", reader_of(file), file.size(), {1, 1'000'000, 12'000'000});
        reader.leave_bookmarks(marks);
        std::string given(text.size() + 1, 0);
        CHECK(reader.read(given.data(), given.size()) == text.size());
        CHECK(reader.ready_end() == text.size());
    });
    const std::size_t round_bytes = GENERATE(1, 7'000'000);
    BookmarkFollower follower(marks, "file", reader_of(file), round_bytes);
    std::string given;
    for (auto round = follower.next_round(); !round.empty(); round = follower.next_round()) {
        const std::size_t before = given.size();
        for (const std::string_view chapter : round) {
            CHECK(chapter.size() < 2 * BookmarkWriter::kChapterBytes);
            given += chapter;
        }
        CHECK((round.size() == 1 || given.size() - before <= round_bytes));
    }
    CHECK((given == text));
}

TEST_CASE("damaged or shortened gzip gives the same text and message on any number of threads") {
    const std::string text = short_reads(2'000'000);
    const std::string whole = GENERATE(false, true) ? members(text, 400'000) : member(text);
    Random random(4);
    for (int trial = 0; trial < 30; ++trial) {
        std::string file = whole;
        const std::size_t place = trial < 6 ? file.size() - 2 - trial : random.below(file.size());
        if (trial % 3 == 0) {
            file.resize(place);
        } else {
            file[place] = static_cast<char>(file[place] ^ 1 << random.below(8));
        }
        const std::string alone = read_all(file, 1);
        CHECK((alone == text || alone.ends_with("is damaged") || alone.ends_with("is cut short")));
        CHECK((read_all(file, 7) == alone));
    }
}

TEST_CASE("a large gzip file gives all its records in both readings") {
    // Qualities that start with '@' and a read longer than a batch make guesses at records fail.
    const std::string qualities = noise(1'500'000);
    Random random(5);
    std::vector<std::string> records;
    std::string text;
    while (text.size() < 6'000'000) {
        const std::size_t length = records.size() == 100 ? 1'200'000 : 1 + random.below(20'000);
        std::string quality = "@" + qualities.substr(random.below(200'000), length - 1);
        std::ranges::replace_if(quality, [](char letter) { return letter < '!' || letter > '~'; }, '!');
        text += records.emplace_back(
            fmt::format("@read{}\n{}\n+\n{}\n", records.size(), test::random_dna(random, length), quality));
    }
    const std::string once = member(text);
    std::string file;
    while (file.size() < GzipReader::Sizes{}.least_file) file += once;
    const test::TempDir folder;
    const std::string path = folder.write("reads.fastq.gz", file);

    const unsigned threads = GENERATE(2, 12);
    for (const auto use : {&InputFile::leave_bookmarks, &InputFile::follow_bookmarks}) {
        with_threads(threads, [&] {
            InputFile input(path);
            (input.*use)(folder.path());
            SequenceReader reader(std::move(input));
            std::size_t count = 0;
            std::size_t right = 0;
            for (RecordBatch batch; reader.next(batch);) {
                for (const SequenceRecord& record : batch.records) {
                    std::string spelled;
                    record.append_to(spelled, true);
                    right += spelled == records[count++ % records.size()];
                }
            }
            CHECK(count == file.size() / once.size() * records.size());
            CHECK(right == count);
        });
    }
}

TEST_CASE("gzip is inflated no further ahead than a round, on any number of threads") {
    const std::string file = member(noise(5'000'000));
    const GzipReader::Sizes sizes{.least_file = 1, .least_stretch = 500'000, .round = GENERATE(900'000U, 2'000'000U)};
    with_threads(GENERATE(2, 9), [&] {
        GzipReader reader("file", reader_of(file), file.size(), sizes);
        char first = 0;
        reader.read(&first, 1);
        CHECK(reader.ready_end() <= sizes.round);
        CHECK((reader.ready_end() > 0) == (sizes.round >= 2 * sizes.least_stretch));
    });
}

TEST_CASE("a large gzip file keeps its threads beside many small ones") {
    const std::string large = member(short_reads(6'000'000)), small = member(noise(10'000));
    with_threads(8, [&] {
        std::deque<GzipReader> others;
        std::string text(6'000'000, 0);
        while (others.size() < 9)
            others.emplace_back("small", reader_of(small), small.size(), kSmall).read(text.data(), 1);
        GzipReader reader("large", reader_of(large), large.size(), kSmall);
        reader.read(text.data(), text.size());
        CHECK(reader.ready_end() == text.size());
    });
}
