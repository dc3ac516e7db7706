#include "gzip_reader.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// Large files that are read side by side share the threads by their sizes, so that none is left far behind.
std::atomic<std::uint64_t> open_bytes = 0;

/// How many stretches one of them may inflate at once.
std::size_t own_share(std::uint64_t file_size, const GzipReader::Sizes& sizes) {
    const std::size_t stretches = std::min<std::size_t>(worker_count(), sizes.round / sizes.least_stretch);
    const std::uint64_t all = open_bytes;
    return (stretches * file_size + all / 2) / all;
}

}  // namespace

GzipReader::GzipReader(std::string path, GzipInflater::ReadAt read_file, std::uint64_t file_size, Sizes sizes)
    : path_(std::move(path)), read_file_(std::move(read_file)), file_size_(file_size), sizes_(sizes) {}

GzipReader::~GzipReader() {
    if (is_counted_) open_bytes -= file_size_;
}

void GzipReader::start() {
    if (bookmarks_to_leave_) {
        writer_.emplace(std::make_shared<BookmarkFile>(*bookmarks_to_leave_), 0,
                        std::make_unique<GzipInflater>(path_, read_file_)->bookmark());
    }
    is_counted_ = file_size_ >= sizes_.least_file;
    if (!is_counted_) {
        inflater_.emplace(path_, read_file_);
        return;
    }
    open_bytes += file_size_;
    stretches_.emplace(read_file_, file_size_, std::max(sizes_.least_stretch, sizes_.round / worker_count()),
                       [this] { return own_share(file_size_, sizes_); });
}

void GzipReader::take_round() {
    round_ = follower_ ? follower_->next_round() : stretches_->next_round(writer_);
    round_begin_ = round_end_;
    for (const std::string_view text : round_) round_end_ += text.size();
    if (!round_.empty()) return;
    inflater_.emplace(path_, read_file_,
                      follower_ ? GzipInflater::Block{GzipInflater::kEndOfFile, {}, {}} : stretches_->rest());
    stretches_.reset();
}

std::size_t GzipReader::read_at(std::uint64_t offset, char* buffer, std::size_t size) const {
    std::size_t filled = 0;
    offset -= round_begin_;
    for (const std::string_view text : round_) {
        const std::size_t skipped = std::min(offset, text.size());
        filled += text.copy(buffer + filled, size - filled, skipped);
        offset -= skipped;
    }
    return filled;
}

std::size_t GzipReader::read(char* buffer, std::size_t size) {
    if (!follower_ && !stretches_ && !inflater_) start();
    std::size_t filled = 0;
    while (filled < size && !inflater_) {
        if (offset_ == round_end_) take_round();
        const std::size_t count = read_at(offset_, buffer + filled, size - filled);
        offset_ += count;
        filled += count;
    }
    if (!inflater_) return filled;
    buffer += filled;
    size -= filled;
    return filled + (writer_ ? writer_->read(*inflater_, buffer, size) : inflater_->read(buffer, size));
}

std::uint64_t GzipReader::position() const {
    if (stretches_) return std::min(file_size_, stretches_->rest().bit / 8);
    return inflater_ ? std::min(file_size_, inflater_->offset()) : 0;
}

}  // namespace magloom
