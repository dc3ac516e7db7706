#include "gzip_bookmarks.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <memory>
#include <utility>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

using Bookmark = GzipInflater::Bookmark;

/// With few threads, these keep them from waiting long for the last chapter of a round.
constexpr std::size_t kSpareChapters = 8;

/// Two readers of one file may leave bookmarks at once.
std::atomic<unsigned> bookmark_drafts = 0;

template <class Saved>
void read_saved(std::ifstream& file, const std::string& path, std::uint64_t offset, Saved& saved) {
    file.seekg(static_cast<std::streamoff>(offset));
    if (!file.read(reinterpret_cast<char*>(&saved), sizeof saved)) {
        throw InputError("{}: this temporary file cannot be read", path);
    }
}

}  // namespace

BookmarkFile::BookmarkFile(std::string path)
    : path_(std::move(path)), draft_path_(fmt::format("{}-draft-{}", path_, bookmark_drafts++)) {}

BookmarkFile::~BookmarkFile() {
    if (draft_) unlink(draft_path_.c_str());
}

void BookmarkFile::add(const ChapterHead& head, const Bookmark& start) {
    const std::scoped_lock lock(mutex_);
    if (!draft_) draft_.emplace(draft_path_);
    draft_->write({reinterpret_cast<const char*>(&head), sizeof head});
    draft_->write({reinterpret_cast<const char*>(&start), sizeof start});
}

void BookmarkFile::close() {
    if (!draft_) return;
    draft_->close();
    if (std::rename(draft_path_.c_str(), path_.c_str()) != 0) refuse_writing(path_);
    draft_.reset();
}

BookmarkWriter::BookmarkWriter(std::shared_ptr<BookmarkFile> file, std::size_t section, std::unique_ptr<Bookmark> start)
    : file_(std::move(file)), open_{{section, {}}, std::move(start)} {}

void BookmarkWriter::end_chapter(std::unique_ptr<Bookmark> next) {
    Chapter ended = std::exchange(open_, {{open_.head.section, {}}, std::move(next)});
    ended_bytes_ += ended.head.text.size;
    if (ended.head.text.size > 0) unsaved_.push_back(std::move(ended));
}

void BookmarkWriter::save() {
    for (const auto& [head, start] : std::exchange(unsaved_, {})) file_->add(head, *start);
}

void BookmarkWriter::note(GzipInflater::Tally text, const std::function<std::unique_ptr<Bookmark>()>& bookmark) {
    extend_chapter(text);
    if (auto next = open_.head.text.size >= kChapterBytes ? bookmark() : nullptr) end_chapter(std::move(next));
    save();
}

void BookmarkWriter::finish() {
    end_chapter(nullptr);
    save();
}

std::size_t BookmarkWriter::read(GzipInflater& inflater, char* buffer, std::size_t size) {
    for (std::size_t filled = 0; filled < size;) {
        const auto [text, ends_member] = inflater.read_piece(buffer + filled, std::min(size - filled, kChapterBytes),
                                                             GzipInflater::Trailer::checked);
        if (text.size == 0 && !ends_member) {
            if (ended_bytes_ + open_.head.text.size <= kChapterBytes) return filled;  // One chapter needs no bookmark.
            finish();
            file_->close();
            return filled;
        }
        filled += text.size;
        note(text, [&] { return inflater.bookmark(); });
    }
    return size;
}

BookmarkFollower::BookmarkFollower(std::string bookmarks, std::string gzip_path, ReadAt read_at,
                                   std::size_t round_bytes)
    : bookmarks_(std::move(bookmarks)),
      gzip_path_(std::move(gzip_path)),
      read_at_(std::move(read_at)),
      round_bytes_(round_bytes),
      chapters_(stored_size(bookmarks_) / (sizeof(ChapterHead) + sizeof(Bookmark))) {
    std::ifstream file(bookmarks_, std::ios::binary);
    for (std::uint64_t offset = 0; Chapter& chapter : chapters_) {
        read_saved(file, bookmarks_, offset, chapter.head);
        chapter.bookmark_offset = offset + sizeof(ChapterHead);
        offset = chapter.bookmark_offset + sizeof(Bookmark);
    }
    std::ranges::sort(chapters_, {}, [](const Chapter& c) { return std::pair(c.head.section, c.bookmark_offset); });
    for (const Chapter& chapter : chapters_) starts_.push_back(starts_.back() + chapter.head.text.size);
}

void BookmarkFollower::inflate(const Chapter& chapter, char* text) const {
    const auto start = std::make_unique_for_overwrite<Bookmark>();
    std::ifstream file(bookmarks_, std::ios::binary);
    read_saved(file, bookmarks_, chapter.bookmark_offset, *start);
    const auto inflater = std::make_unique<GzipInflater>(gzip_path_, read_at_);
    inflater->resume(*start);
    GzipInflater::Tally tally;
    while (tally.size < chapter.head.text.size) {
        const auto piece = inflater->read_piece(text + tally.size, chapter.head.text.size - tally.size,
                                                GzipInflater::Trailer::unchecked);
        tally += piece.tally;
        if (!piece.ends_member) break;
    }
    if (tally != chapter.head.text) throw InputError("{}: has changed since it was read", gzip_path_);
}

std::size_t BookmarkFollower::end_of_round() const {
    std::size_t wanted = (kSpareChapters + 2 * worker_count()) * BookmarkWriter::kChapterBytes;
    std::size_t end = next_chapter_;
    do {
        // Text that was inflated twice has long chapters, beside which the other threads need as much to do.
        const std::size_t size = chapters_[end++].head.text.size;
        wanted = std::min(round_bytes_, std::max(wanted, worker_count() * size));
    } while (end < chapters_.size() && starts_[end + 1] - starts_[next_chapter_] <= wanted);
    return end;
}

std::vector<std::string_view> BookmarkFollower::next_round() {
    if (next_chapter_ == chapters_.size()) return {};
    const std::size_t first = std::exchange(next_chapter_, end_of_round());
    const std::size_t bytes = starts_[next_chapter_] - starts_[first];
    if (text_.size() < bytes) text_ = LargeArray<char>(std::max(bytes, round_bytes_));
    std::vector<std::string_view> texts(next_chapter_ - first);
    parallel_for(texts.size(), [&](std::size_t i) {
        char* const text = text_.data() + (starts_[first + i] - starts_[first]);
        inflate(chapters_[first + i], text);
        texts[i] = {text, chapters_[first + i].head.text.size};
    });
    return texts;
}

}  // namespace magloom
