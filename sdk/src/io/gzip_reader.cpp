#include "gzip_reader.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "gzip_blocks.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// Large files that are read side by side share the threads.
std::atomic<unsigned> open_files = 0;

/// How many stretches one of them may inflate at once.
std::size_t own_share(const GzipReader::Sizes& sizes) {
    return std::min<std::size_t>(worker_count(), sizes.round / sizes.least_stretch) / open_files;
}

/// Text that is all inflated twice costs 2.5 times the work, and two threads may be one core.
constexpr unsigned kThreadsToInflateTwice = 6;

}  // namespace

GzipReader::GzipReader(std::string path, GzipInflater::ReadAt read_file, std::uint64_t file_size, Sizes sizes)
    : path_(std::move(path)), read_file_(std::move(read_file)), file_size_(file_size), sizes_(sizes) {}

GzipReader::~GzipReader() {
    if (is_counted_) --open_files;
}

/// In long reads with real qualities, copies from a window die out within a megabyte or two. In short reads, the
/// start of the names is copied from one to the next for ever. A stretch from the middle of the file tells which.
void GzipReader::try_stretches() {
    const auto middle = guess_gzip_block(read_file_, file_size_ / 2);
    if (!middle) return;
    GzipStretch trial(sizes_.least_stretch);
    trial.inflate(read_file_, *middle, GzipInflater::kEndOfFile, "");
    const std::size_t least_threads = trial.twin_size() < trial.room() ? 2 : kThreadsToInflateTwice;
    if (trial.text().size() < trial.room() || own_share(sizes_) < least_threads) return;
    stretches_.emplace(read_file_, file_size_, trial.expansion(), [least_threads, sizes = sizes_] {
        const std::size_t threads = own_share(sizes);
        return GzipStretchReader::Round{.stretches = threads < least_threads ? 1 : threads,
                                        .text_bytes = std::max(sizes.least_stretch, sizes.round / worker_count())};
    });
}

void GzipReader::start() {
    is_counted_ = file_size_ >= sizes_.least_file;
    if (is_counted_) ++open_files;
    if (is_counted_ && own_share(sizes_) > 1) try_stretches();
    if (!stretches_) inflater_.emplace(path_, read_file_);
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
