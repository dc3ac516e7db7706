#include "gzip_bookmarks.hpp"

#include <algorithm>
#include <fstream>
#include <memory>
#include <utility>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

using Bookmark = GzipInflater::Bookmark;

/// A bookmark is about a twenty-fifth of this. The last chapter is always shorter, and has none.
constexpr std::size_t kChapterBytes = std::size_t{2} << 20;
/// With few threads, these keep them from waiting long for the last chapter of a round.
constexpr std::size_t kSpareChapters = 8;

std::unique_ptr<Bookmark> bookmark_after(std::size_t chapter, const std::string& path) {
    auto bookmark = std::make_unique<Bookmark>();
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(chapter * sizeof(Bookmark)));
    if (!file.read(reinterpret_cast<char*>(bookmark.get()), sizeof(Bookmark))) {
        throw InputError("{}: this temporary file cannot be read", path);
    }
    return bookmark;
}

}  // namespace

std::size_t BookmarkWriter::read(GzipInflater& inflater, char* buffer, std::size_t size) {
    for (std::size_t filled = 0; filled < size;) {
        const std::size_t count = inflater.read(buffer + filled, std::min(size - filled, kChapterBytes - in_chapter_));
        if (count == 0) {
            if (file_) file_->close();
            file_.reset();
            return filled;
        }
        filled += count;
        in_chapter_ = (in_chapter_ + count) % kChapterBytes;
        if (in_chapter_ > 0) continue;
        const auto bookmark = std::make_unique<Bookmark>();
        inflater.save(*bookmark);
        if (!file_) file_.emplace(path_);
        file_->write({reinterpret_cast<const char*>(bookmark.get()), sizeof(Bookmark)});
    }
    return size;
}

BookmarkFollower::BookmarkFollower(std::string bookmarks, std::string gzip_path, ReadAt read_at)
    : bookmarks_(std::move(bookmarks)),
      gzip_path_(std::move(gzip_path)),
      read_at_(std::move(read_at)),
      chapter_count_(stored_size(bookmarks_) / sizeof(Bookmark) + 1),
      chapters_(std::min<std::size_t>(kSpareChapters + 2 * worker_count(), chapter_count_)) {}

void BookmarkFollower::inflate(std::size_t chapter, std::string& text) const {
    std::uint64_t offset = 0;
    const auto inflater = std::make_unique<GzipInflater>(gzip_path_, [&](char* buffer, std::size_t size) {
        const std::size_t count = read_at_(offset, buffer, size);
        offset += count;
        return count;
    });
    if (chapter > 0) {
        const auto start = bookmark_after(chapter - 1, bookmarks_);
        offset = start->offset;
        inflater->resume(*start);
    }
    text.resize(kChapterBytes);
    text.resize(inflater->read(text.data(), text.size()));
    const bool is_last = chapter + 1 == chapter_count_;
    if (is_last != (text.size() < kChapterBytes) ||
        (!is_last && inflater->checksum() != bookmark_after(chapter, bookmarks_)->state.crc)) {
        throw InputError("{}: has changed since it was read", gzip_path_);
    }
}

std::size_t BookmarkFollower::read(char* buffer, std::size_t size) {
    std::size_t filled = 0;
    while (filled < size && (!unread_.empty() || next_chapter_ < chapter_count_)) {
        if (unread_.empty()) {
            if (next_chapter_ % chapters_.size() == 0) {
                parallel_for(std::min(chapters_.size(), chapter_count_ - next_chapter_),
                             [&](std::size_t i) { inflate(next_chapter_ + i, chapters_[i]); });
            }
            unread_ = chapters_[next_chapter_++ % chapters_.size()];
        }
        const std::size_t count = unread_.copy(buffer + filled, size - filled);
        unread_.remove_prefix(count);
        filled += count;
    }
    return filled;
}

}  // namespace magloom
