#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gzip_inflater.hpp"
#include "magloom/io/output_file.hpp"

/// The first reading of a gzip file saves an inflater's state after each chapter of the text. A second reading can then
/// take many chapters at once, with no guessing.
namespace magloom {

class BookmarkWriter {
public:
    /// The usual size. A bookmark is about a twenty-fifth of it.
    static constexpr std::size_t kChapterBytes = std::size_t{2} << 20;

    /// The file is made once the first chapter has ended.
    explicit BookmarkWriter(std::string path) : path_(std::move(path)) {}

    void extend_chapter(std::size_t text_bytes) { in_chapter_ += text_bytes; }
    void end_chapter(const GzipInflater::Bookmark& bookmark);

    /// GzipInflater::read(), which does all of the above, and closes the file at the end.
    std::size_t read(GzipInflater& inflater, char* buffer, std::size_t size);

private:
    std::string path_;
    std::optional<OutputFile> file_;
    std::uint64_t in_chapter_ = 0;
};

class BookmarkFollower {
public:
    BookmarkFollower(std::string bookmarks, std::string gzip_path, GzipInflater::ReadAt read_at);

    /// The next chapters, which last until the next call, and none at the end.
    /// Throws InputError if a chapter does not end as its bookmark says.
    std::vector<std::string_view> next_round();

private:
    void inflate(std::size_t chapter, std::string& text) const;

    std::string bookmarks_;
    std::string gzip_path_;
    GzipInflater::ReadAt read_at_;
    std::size_t chapter_count_;
    std::size_t next_chapter_ = 0;
    std::vector<std::string> chapters_;
};

}  // namespace magloom
