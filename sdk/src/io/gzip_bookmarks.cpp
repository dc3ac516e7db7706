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

/// The first `size` bytes of a chapter's entry.
void read_end(std::size_t chapter, std::ifstream& file, const std::string& path, void* into, std::size_t size) {
    file.seekg(static_cast<std::streamoff>(chapter * sizeof(ChapterEnd)));
    if (!file.read(static_cast<char*>(into), static_cast<std::streamsize>(size))) {
        throw InputError("{}: this temporary file cannot be read", path);
    }
}

std::unique_ptr<ChapterEnd> end_of(std::size_t chapter, const std::string& path) {
    auto end = std::make_unique<ChapterEnd>();
    std::ifstream file(path, std::ios::binary);
    read_end(chapter, file, path, end.get(), sizeof(ChapterEnd));
    return end;
}

}  // namespace

void BookmarkWriter::end_chapter(std::unique_ptr<Bookmark> bookmark) {
    unsaved_.emplace_back(std::exchange(in_chapter_, 0), std::move(bookmark));
}

void BookmarkWriter::save() {
    for (const auto& [text_bytes, bookmark] : std::exchange(unsaved_, {})) {
        const auto end = std::make_unique<ChapterEnd>(text_bytes, *bookmark);
        if (!file_) file_.emplace(path_);
        file_->write({reinterpret_cast<const char*>(end.get()), sizeof(ChapterEnd)});
    }
}

std::size_t BookmarkWriter::read(GzipInflater& inflater, char* buffer, std::size_t size) {
    for (std::size_t filled = 0; filled < size;) {
        save();
        const std::size_t wanted = std::min(size - filled, kChapterBytes);
        const std::size_t count = inflater.read(buffer + filled, wanted);
        filled += count;
        extend_chapter(count);
        if (count < wanted) {
            if (!file_) return filled;
            end_chapter(inflater.bookmark());
            save();
            file_->close();
            file_.reset();
            return filled;
        }
        if (in_chapter_ >= kChapterBytes) end_chapter(inflater.bookmark());
    }
    return size;
}

BookmarkFollower::BookmarkFollower(std::string bookmarks, std::string gzip_path, GzipInflater::ReadAt read_at,
                                   std::size_t round_bytes)
    : bookmarks_(std::move(bookmarks)),
      gzip_path_(std::move(gzip_path)),
      read_at_(std::move(read_at)),
      round_bytes_(round_bytes) {
    std::ifstream file(bookmarks_, std::ios::binary);
    const std::size_t chapters = stored_size(bookmarks_) / sizeof(ChapterEnd);
    for (std::size_t chapter = 0; chapter < chapters; ++chapter) {
        std::uint64_t text_bytes = 0;
        read_end(chapter, file, bookmarks_, &text_bytes, sizeof text_bytes);
        starts_.push_back(starts_.back() + text_bytes);
    }
}

void BookmarkFollower::inflate(std::size_t chapter, char* text) const {
    const auto inflater = std::make_unique<GzipInflater>(gzip_path_, read_at_);
    if (chapter > 0) inflater->resume(end_of(chapter - 1, bookmarks_)->bookmark);
    const auto ends_as_before = [&] {
        char beyond = 0;
        // Reading past the last chapter checks the member's own trailer.
        if (chapter + 1 == chapter_count()) return inflater->read(&beyond, 1) == 0;
        return inflater->checksum() == end_of(chapter, bookmarks_)->bookmark.state.crc;
    };
    if (inflater->read(text, size_of(chapter)) != size_of(chapter) || !ends_as_before()) {
        throw InputError("{}: has changed since it was read", gzip_path_);
    }
}

std::size_t BookmarkFollower::end_of_round() const {
    std::size_t wanted = (kSpareChapters + 2 * worker_count()) * BookmarkWriter::kChapterBytes;
    std::size_t end = next_chapter_;
    do {
        // Text that was inflated twice has long chapters, beside which the other threads need as much to do.
        wanted = std::min(round_bytes_, std::max(wanted, worker_count() * size_of(end++)));
    } while (end < chapter_count() && starts_[end + 1] - starts_[next_chapter_] <= wanted);
    return end;
}

std::vector<std::string_view> BookmarkFollower::next_round() {
    if (next_chapter_ == chapter_count()) return {};
    const std::size_t first = std::exchange(next_chapter_, end_of_round());
    const std::size_t bytes = starts_[next_chapter_] - starts_[first];
    if (text_.size() < bytes) text_ = LargeArray<char>(std::max(bytes, round_bytes_));
    std::vector<std::string_view> chapters(next_chapter_ - first);
    parallel_for(chapters.size(), [&](std::size_t i) {
        char* const text = text_.data() + (starts_[first + i] - starts_[first]);
        inflate(first + i, text);
        chapters[i] = {text, size_of(first + i)};
    });
    return chapters;
}

}  // namespace magloom
