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

/// The file holds one for each chapter.
struct ChapterEnd {
    std::uint64_t text_bytes;
    Bookmark bookmark;
};

/// With few threads, these keep them from waiting long for the last chapter of a round.
constexpr std::size_t kSpareChapters = 8;

std::unique_ptr<ChapterEnd> end_of(std::size_t chapter, const std::string& path) {
    auto end = std::make_unique<ChapterEnd>();
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(chapter * sizeof(ChapterEnd)));
    if (!file.read(reinterpret_cast<char*>(end.get()), sizeof(ChapterEnd))) {
        throw InputError("{}: this temporary file cannot be read", path);
    }
    return end;
}

}  // namespace

void BookmarkWriter::end_chapter(const Bookmark& bookmark) {
    const auto end = std::make_unique<ChapterEnd>();
    *end = {std::exchange(in_chapter_, 0), bookmark};
    if (!file_) file_.emplace(path_);
    file_->write({reinterpret_cast<const char*>(end.get()), sizeof(ChapterEnd)});
}

std::size_t BookmarkWriter::read(GzipInflater& inflater, char* buffer, std::size_t size) {
    for (std::size_t filled = 0; filled < size;) {
        const std::size_t wanted = std::min(size - filled, kChapterBytes);
        const std::size_t count = inflater.read(buffer + filled, wanted);
        filled += count;
        extend_chapter(count);
        if (count < wanted) {
            if (!file_) return filled;
            end_chapter(*inflater.bookmark());
            file_->close();
            file_.reset();
            return filled;
        }
        if (in_chapter_ >= kChapterBytes) end_chapter(*inflater.bookmark());
    }
    return size;
}

BookmarkFollower::BookmarkFollower(std::string bookmarks, std::string gzip_path, GzipInflater::ReadAt read_at)
    : bookmarks_(std::move(bookmarks)),
      gzip_path_(std::move(gzip_path)),
      read_at_(std::move(read_at)),
      chapter_count_(stored_size(bookmarks_) / sizeof(ChapterEnd)) {}

void BookmarkFollower::inflate(std::size_t chapter, std::string& text) const {
    const auto inflater = std::make_unique<GzipInflater>(gzip_path_, read_at_);
    if (chapter > 0) inflater->resume(end_of(chapter - 1, bookmarks_)->bookmark);
    const auto end = end_of(chapter, bookmarks_);
    const bool is_last = chapter + 1 == chapter_count_;
    text.resize(end->text_bytes + (is_last ? 1 : 0));
    text.resize(inflater->read(text.data(), text.size()));
    // After the last chapter the member's own trailer was checked.
    if (text.size() != end->text_bytes || (!is_last && inflater->checksum() != end->bookmark.state.crc)) {
        throw InputError("{}: has changed since it was read", gzip_path_);
    }
}

std::vector<std::string_view> BookmarkFollower::next_round() {
    if (next_chapter_ == chapter_count_) return {};
    // Text that was inflated twice has longer chapters.
    constexpr std::size_t kUsual = BookmarkWriter::kChapterBytes;
    const std::size_t length = std::max<std::size_t>(kUsual, end_of(next_chapter_, bookmarks_)->text_bytes);
    const std::size_t count =
        std::max<std::size_t>(worker_count(), (kSpareChapters + 2 * worker_count()) * kUsual / length);
    chapters_.resize(std::min(count, chapter_count_ - next_chapter_));
    parallel_for(chapters_.size(), [&](std::size_t i) { inflate(next_chapter_ + i, chapters_[i]); });
    next_chapter_ += chapters_.size();
    return {chapters_.begin(), chapters_.end()};
}

}  // namespace magloom
