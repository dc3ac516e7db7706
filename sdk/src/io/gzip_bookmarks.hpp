#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gzip_inflater.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/large_array.hpp"

/// The first reading of a gzip file saves an inflater's state after each chapter of the text. A second reading can then
/// take many chapters at once, with no guessing.
namespace magloom {

class BookmarkWriter {
public:
    /// The usual size. A bookmark is about a twenty-fifth of it.
    static constexpr std::size_t kChapterBytes = std::size_t{2} << 20;

    /// The file is made when the first bookmark is saved.
    explicit BookmarkWriter(std::string path) : path_(std::move(path)) {}

    void extend_chapter(std::size_t text_bytes) { in_chapter_ += text_bytes; }
    void end_chapter(std::unique_ptr<GzipInflater::Bookmark> bookmark);
    /// Writes the bookmarks of the chapters that have ended since the last call.
    void save();

    /// GzipInflater::read(), which does all of the above, and closes the file at the end.
    std::size_t read(GzipInflater& inflater, char* buffer, std::size_t size);

private:
    struct Chapter {
        std::uint64_t text_bytes;
        std::unique_ptr<GzipInflater::Bookmark> end;
    };

    std::string path_;
    std::optional<OutputFile> file_;
    std::uint64_t in_chapter_ = 0;
    std::vector<Chapter> unsaved_;
};

class BookmarkFollower {
public:
    /// A round is one chapter, or several within `round_bytes`.
    BookmarkFollower(std::string bookmarks, std::string gzip_path, GzipInflater::ReadAt read_at,
                     std::size_t round_bytes);

    /// The next chapters, which last until the next call, and none at the end.
    /// Throws InputError if a chapter does not end as its bookmark says.
    std::vector<std::string_view> next_round();

private:
    std::size_t size_of(std::size_t chapter) const { return starts_[chapter + 1] - starts_[chapter]; }
    std::size_t chapter_count() const { return starts_.size() - 1; }
    std::size_t end_of_round() const;
    void inflate(std::size_t chapter, char* text) const;

    std::string bookmarks_;
    std::string gzip_path_;
    GzipInflater::ReadAt read_at_;
    std::size_t round_bytes_;
    std::vector<std::uint64_t> starts_{0};  ///< Of each chapter in the text, and its end.
    std::size_t next_chapter_ = 0;
    LargeArray<char> text_;
};

}  // namespace magloom
