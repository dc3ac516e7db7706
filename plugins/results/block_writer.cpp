#include "block_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <new>

#include "magloom/io/output_file.hpp"

namespace magloom::results {
namespace {

// The files' unfinished blocks share kOpenBytes.
constexpr std::size_t kOpenBytes = std::size_t{32} << 20;
constexpr std::size_t kSmallestBlock = std::size_t{1} << 12;
constexpr std::size_t kLargestBlock = std::size_t{1} << 19;

}  // namespace

BlockWriter::BlockWriter(const std::vector<std::string>& paths, bool gzip)
    : paths_(paths),
      gzip_(gzip),
      usual_room_(std::clamp<std::size_t>(kOpenBytes / paths.size(), kSmallestBlock, kLargestBlock)),
      started_(paths.size()),
      written_(paths.size()) {}

BlockWriter::Block& BlockWriter::start_block(std::size_t file, std::size_t bytes) {
    std::unique_lock lock(mutex_);
    if (unused_.empty()) unused_.push_back(blocks_.emplace_back(std::make_unique<Block>()).get());
    Block& block = *unused_.back();
    unused_.pop_back();
    lock.unlock();

    const std::size_t room = std::max(usual_room_, bytes);
    if (std::exchange(block.room_, room) != room) block.text_ = std::make_unique_for_overwrite<char[]>(room);
    block.file_ = file;
    block.number_ = started_[file]++;
    block.size_ = 0;
    block.holders_ = 1;
    return block;
}

/// Each block is a gzip member. Readers take the concatenation of members for one stream.
void BlockWriter::compress(Block& block) {
    constexpr int kFastLevel = 1;
    auto& compressor = compressors_.local();
    if (!compressor) compressor.reset(libdeflate_alloc_compressor(kFastLevel), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    const std::size_t room = libdeflate_gzip_compress_bound(compressor.get(), block.size_);
    block.compressed_.resize_and_overwrite(room, [&](char* member, std::size_t) {
        return libdeflate_gzip_compress(compressor.get(), block.text_.get(), block.size_, member, room);
    });
}

void BlockWriter::write(const Block& block) const {
    OutputFile output(paths_[block.file_], OutputFile::Mode::append);
    output.write(gzip_ ? block.compressed_ : std::string_view(block.text_.get(), block.size_));
    output.close();
}

/// Frees a block, and returns the next of its file if that is waiting.
BlockWriter::Block* BlockWriter::next_after(Block& written) {
    if (written.room_ > usual_room_) {
        written.room_ = 0;
        written.text_.reset();
        std::string().swap(written.compressed_);
    }
    const std::scoped_lock lock(mutex_);
    unused_.push_back(&written);
    const auto next = waiting_.extract({written.file_, ++written_[written.file_]});
    return next ? next.mapped() : nullptr;
}

void BlockWriter::release(Block& block) {
    if (--block.holders_ > 0) return;
    if (gzip_) compress(block);
    if (const std::scoped_lock lock(mutex_); block.number_ != written_[block.file_]) {
        waiting_[{block.file_, block.number_}] = &block;
        return;
    }
    for (Block* due = &block; due; due = next_after(*due)) write(*due);
}

}  // namespace magloom::results
