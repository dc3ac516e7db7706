#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gzip_inflater.hpp"
#include "magloom/io/output_file.hpp"

/// Each byte of a gzip stream depends on those before it, so only one thread can inflate it. But if that thread saves
/// its state after each chapter of the text, a second reading can take many chapters at once.
namespace magloom {

class BookmarkWriter {
public:
    /// The file is made once the first chapter is whole.
    explicit BookmarkWriter(std::string path) : path_(std::move(path)) {}

    /// GzipInflater::read().
    std::size_t read(GzipInflater& inflater, char* buffer, std::size_t size);

private:
    std::string path_;
    std::optional<OutputFile> file_;
    std::size_t in_chapter_ = 0;
};

class BookmarkFollower {
public:
    using ReadAt = std::function<std::size_t(std::uint64_t offset, char* buffer, std::size_t size)>;
    BookmarkFollower(std::string bookmarks, std::string gzip_path, ReadAt read_at);

    /// GzipInflater::read(). Throws InputError if a chapter does not end as its bookmark says.
    std::size_t read(char* buffer, std::size_t size);

private:
    void inflate(std::size_t chapter, std::string& text) const;

    std::string bookmarks_;
    std::string gzip_path_;
    ReadAt read_at_;
    std::size_t chapter_count_;
    std::size_t next_chapter_ = 0;
    std::vector<std::string> chapters_;  ///< Those that were inflated together.
    std::string_view unread_;
};

}  // namespace magloom
