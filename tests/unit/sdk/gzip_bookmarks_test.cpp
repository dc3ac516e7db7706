#include <filesystem>

#include "gzip_members.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
namespace fs = std::filesystem;

namespace {

constexpr std::size_t kChapter = 2 << 20;

/// Runs, repeats from far back, and noise.
std::string varied_text(std::size_t size) {
    Random random(1);
    std::string text = test::random_dna(random, 40'000);
    while (text.size() < size) {
        text += text.substr(text.size() - 1 - random.below(32'000), random.below(2000));
        text += test::random_dna(random, random.below(100)) + std::string(random.below(600), 'N');
    }
    return text.substr(0, size);
}

std::string read_all(const std::string& path, void (InputFile::*use)(const std::string&), const std::string& folder) {
    InputFile file(path);
    (file.*use)(folder);
    std::string text, piece(700'001, ' ');
    for (std::size_t count = piece.size(); count == piece.size();)
        text.append(piece, 0, count = file.read(piece.data(), piece.size()));
    return text;
}

}  // namespace

TEST_CASE("gzip gives the same text from its bookmarks, wherever its members end") {
    const auto [size, cut] = GENERATE(table<std::size_t, std::size_t>({{1000, 10},
                                                                       {kChapter, 10},
                                                                       {2 * kChapter + 1, 2 * kChapter + 1},
                                                                       {2 * kChapter + 1, kChapter},
                                                                       {11 * kChapter - 1, kChapter + 1},
                                                                       {3 * kChapter, kChapter - 1}}));
    const int level = GENERATE(0, 1);
    const std::string text = varied_text(size);
    const test::TempDir folder, scratch;
    const std::string path = folder.write("text.gz", test::member(text.substr(0, cut), level) + std::string(3, '\0') +
                                                         test::member(text.substr(cut), level));
    const auto gives_text = [&](auto use) { return read_all(path, use, scratch.path()) == text; };
    CHECK(gives_text(&InputFile::follow_bookmarks));
    with_threads(2, [&] { CHECK(gives_text(&InputFile::leave_bookmarks)); });
    CHECK(fs::is_empty(scratch.path()) == (size <= kChapter));
    for (const unsigned threads : {1, 3})
        with_threads(threads, [&] { CHECK(gives_text(&InputFile::follow_bookmarks)); });
}

TEST_CASE("bookmarks never give a changed file's text wrongly") {
    const test::TempDir folder, scratch;
    std::string text = varied_text(3 * kChapter);
    const std::string path = folder.write("text.gz", test::member(text, 0));
    const auto written = fs::last_write_time(path);
    with_threads(2, [&] { read_all(path, &InputFile::leave_bookmarks, scratch.path()); });

    text[3 * kChapter / 2] = '!';
    folder.write("text.gz", test::member(text, 0));
    fs::last_write_time(path, written + std::chrono::seconds(1));
    CHECK((read_all(path, &InputFile::follow_bookmarks, scratch.path()) == text));
    fs::last_write_time(path, written);
    with_threads(1, [&] {
        CHECK_THROWS_WITH(read_all(path, &InputFile::follow_bookmarks, scratch.path()),
                          path + ": has changed since it was read");
    });
}
