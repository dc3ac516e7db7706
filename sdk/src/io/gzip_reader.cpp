#include "gzip_reader.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "gzip_blocks.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// Files that are read side by side share the threads.
std::atomic<unsigned> open_files = 0;

unsigned own_threads() { return worker_count() / open_files; }

/// Text that is all inflated twice costs 2.5 times the work, and two threads may be one core.
constexpr unsigned kThreadsToInflateTwice = 6;

}  // namespace

GzipReader::GzipReader(std::string path, GzipInflater::ReadAt read_at, std::uint64_t file_size, Sizes sizes)
    : path_(std::move(path)), read_at_(std::move(read_at)), file_size_(file_size), sizes_(sizes) {
    ++open_files;
}

GzipReader::~GzipReader() { --open_files; }

/// In long reads with real qualities, copies from a window die out within a megabyte or two. In short reads, the
/// start of the names is copied from one to the next for ever. A stretch from the middle of the file tells which.
void GzipReader::try_stretches() {
    const auto middle = guess_gzip_block(read_at_, file_size_ / 2);
    if (!middle) return;
    GzipStretch trial(sizes_.least_stretch);
    trial.inflate(read_at_, *middle, GzipInflater::kEndOfFile, "");
    const unsigned least_threads = trial.twin_size() < trial.room() ? 2 : kThreadsToInflateTwice;
    if (trial.text().size() < trial.room() || own_threads() < least_threads) return;
    stretches_.emplace(read_at_, file_size_, trial.expansion(), [least_threads, sizes = sizes_] {
        const unsigned threads = own_threads();
        return GzipStretchReader::Round{.stretches = threads < least_threads ? 0 : threads,
                                        .text_bytes = std::max(sizes.least_stretch, sizes.round / worker_count())};
    });
}

void GzipReader::start() {
    if (file_size_ >= sizes_.least_file && own_threads() > 1) try_stretches();
    if (!stretches_) inflater_.emplace(path_, read_at_);
}

bool GzipReader::take_text() {
    if (inflater_) return false;
    const std::optional<std::string_view> text = follower_ ? follower_->next() : stretches_->next(writer_);
    unread_ = text.value_or("");
    if (!text && stretches_) inflater_.emplace(path_, read_at_, stretches_->rest());
    return text.has_value();
}

std::size_t GzipReader::read(char* buffer, std::size_t size) {
    if (!follower_ && !stretches_ && !inflater_) start();
    std::size_t filled = 0;
    while (filled < size && (!unread_.empty() || take_text())) {
        const std::size_t count = unread_.copy(buffer + filled, size - filled);
        unread_.remove_prefix(count);
        filled += count;
    }
    if (!inflater_) return filled;
    buffer += filled;
    size -= filled;
    return filled + (writer_ ? writer_->read(*inflater_, buffer, size) : inflater_->read(buffer, size));
}

std::uint64_t GzipReader::position() const {
    return std::min(file_size_, inflater_ ? inflater_->offset() : stretches_ ? stretches_->rest().bit / 8 : 0);
}

}  // namespace magloom
