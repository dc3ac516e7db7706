#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gzip_inflater.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/large_array.hpp"

/// The first reading of a gzip file saves an inflater's state at the start of each chapter of the text. A second
/// reading can then take many chapters at once, with no guessing.
namespace magloom {

/// What is saved before each bookmark.
struct ChapterHead {
    std::uint64_t section = 0;  ///< Sections are read side by side, so their chapters are saved among each other.
    GzipInflater::Tally text;
};

class BookmarkFile {
public:
    explicit BookmarkFile(std::string path);
    ~BookmarkFile();

    /// Any thread may call it.
    void add(const ChapterHead& head, const GzipInflater::Bookmark& start);
    /// The file gets its name only now, when it is whole, and only if it has a chapter.
    void close();

private:
    std::string path_;
    std::string draft_path_;
    std::mutex mutex_;
    std::optional<OutputFile> draft_;
};

/// Divides one section of the text, or all of it, into chapters.
class BookmarkWriter {
public:
    /// The usual size. A bookmark is about a twenty-fifth of it.
    static constexpr std::size_t kChapterBytes = std::size_t{2} << 20;

    BookmarkWriter(std::shared_ptr<BookmarkFile> file, std::size_t section,
                   std::unique_ptr<GzipInflater::Bookmark> start);

    void extend_chapter(GzipInflater::Tally text) { open_.head.text += text; }
    /// `next` is where the next one starts, or null after the last.
    void end_chapter(std::unique_ptr<GzipInflater::Bookmark> next);
    /// Writes the chapters that have ended since the last call.
    void save();

    /// Does all of the above for the next piece of text. `bookmark` gives the place after it, or null if it cannot.
    void note(GzipInflater::Tally text, const std::function<std::unique_ptr<GzipInflater::Bookmark>()>& bookmark);
    /// Ends the last chapter, and saves it.
    void finish();

    /// GzipInflater::read(), which notes the text, and closes the file at its end.
    std::size_t read(GzipInflater& inflater, char* buffer, std::size_t size);

private:
    struct Chapter {
        ChapterHead head;
        std::unique_ptr<GzipInflater::Bookmark> start;
    };

    std::shared_ptr<BookmarkFile> file_;
    Chapter open_;
    std::vector<Chapter> unsaved_;
    std::uint64_t ended_bytes_ = 0;  ///< The text of the chapters that have ended.
};

class BookmarkFollower {
public:
    /// A round is one chapter, or several within `round_bytes`.
    BookmarkFollower(std::string bookmarks, std::string gzip_path, ReadAt read_at, std::size_t round_bytes);

    /// The next chapters, which last until the next call, and none at the end.
    /// Throws InputError if a chapter has another checksum than it had.
    std::vector<std::string_view> next_round();

private:
    struct Chapter {
        ChapterHead head;
        std::uint64_t bookmark_offset;
    };

    std::size_t end_of_round() const;
    void inflate(const Chapter& chapter, char* text) const;

    std::string bookmarks_;
    std::string gzip_path_;
    ReadAt read_at_;
    std::size_t round_bytes_;
    std::vector<Chapter> chapters_;
    std::vector<std::uint64_t> starts_{0};  ///< Of each chapter in the text, and its end.
    std::size_t next_chapter_ = 0;
    LargeArray<char> text_;
};

}  // namespace magloom
