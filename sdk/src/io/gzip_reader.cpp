#include "gzip_reader.hpp"

#include <algorithm>
#include <utility>

#include "magloom/error.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// Large files share the threads by their sizes, so that none is left far behind.
ThreadShare::Total open_bytes = 0;

}  // namespace

GzipReader::GzipReader(std::string path, ReadAt read_file, std::uint64_t file_size, Sizes sizes)
    : path_(std::move(path)), read_file_(std::move(read_file)), file_size_(file_size), sizes_(sizes) {}

void GzipReader::start() {
    if (blocks_file_) {
        blocks_.emplace(blocks_file_, path_);
        return;
    }
    if (bookmarks_to_leave_) {
        writer_.emplace(std::make_shared<BookmarkFile>(*bookmarks_to_leave_), 0,
                        std::make_unique<GzipInflater>(path_, read_file_)->bookmark());
    }
    if (file_size_ < sizes_.least_file) {
        inflater_.emplace(path_, read_file_);
        return;
    }
    share_.emplace(open_bytes, file_size_);
    const std::size_t most = std::min<std::size_t>(worker_count(), sizes_.round / sizes_.least_stretch);
    stretches_.emplace(read_file_, file_size_, std::max(sizes_.least_stretch, sizes_.round / worker_count()),
                       [this, most] { return share_->of(most); });
}

std::vector<std::string_view> GzipReader::inflate_blocks() {
    block_texts_.resize(blocks_->round_size());
    std::vector<std::string_view> texts;
    const auto keep = [&](BgzfRuns::Run& run) {
        auto& text = block_texts_[run.number];
        text.swap(run.text);
        texts.emplace_back(reinterpret_cast<const char*>(text.data()), text.size());
    };
    blocks_->take(block_texts_.size(), keep, Phase::Order::any, [](auto&) {});
    if (texts.empty() && !blocks_->fault().empty()) throw InputError("{}: {}", path_, blocks_->fault());
    return texts;
}

void GzipReader::take_round() {
    round_ = blocks_ ? inflate_blocks() : follower_ ? follower_->next_round() : stretches_->next_round(writer_);
    round_begin_ = round_end_;
    for (const std::string_view text : round_) round_end_ += text.size();
    if (!round_.empty()) return;
    // Plain gzip may follow the blocks, as after `cat`.
    const GzipInflater::Block rest{follower_ ? kEndOfFile : 0, {}, {}};
    inflater_.emplace(path_, read_file_, stretches_ ? stretches_->rest() : rest);
    stretches_.reset();
    blocks_.reset();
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
    if (!blocks_ && !follower_ && !stretches_ && !inflater_) start();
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
