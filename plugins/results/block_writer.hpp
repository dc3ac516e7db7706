#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "magloom/parallel.hpp"

struct libdeflate_compressor;

namespace magloom::results {

/// Writes many files in blocks, which threads fill in any order. The last thread to leave a block compresses it, and
/// appends it once those before it are written.
class BlockWriter {
public:
    class Block {
    public:
        /// Takes the next bytes, or returns null if they do not fit.
        char* take(std::size_t bytes) {
            return size_ + bytes > room_ ? nullptr : text_.get() + std::exchange(size_, size_ + bytes);
        }
        bool is_full() const { return size_ == room_; }
        /// Keeps the block from being written until one more release().
        void hold() { ++holders_; }

    private:
        friend BlockWriter;
        std::size_t file_ = 0;
        std::size_t number_ = 0;  ///< In its file.
        std::size_t size_ = 0;
        std::size_t room_ = 0;
        std::unique_ptr<char[]> text_;
        std::string compressed_;
        std::atomic<unsigned> holders_ = 0;
    };

    BlockWriter(const std::vector<std::string>& paths, bool gzip);

    /// The file's next block, with room for at least `bytes`, and held once. Only one thread at a time may call it.
    Block& start_block(std::size_t file, std::size_t bytes);
    void release(Block& block);

private:
    void compress(Block& block);
    void write(const Block& block) const;
    Block* next_after(Block& written);

    const std::vector<std::string>& paths_;
    const bool gzip_;
    const std::size_t usual_room_;
    std::vector<std::size_t> started_;  ///< Blocks of each file.
    PerWorker<std::shared_ptr<libdeflate_compressor>> compressors_;

    std::mutex mutex_;  ///< Guards the rest.
    std::vector<std::size_t> written_;
    std::map<std::pair<std::size_t, std::size_t>, Block*> waiting_;  ///< By file and number.
    std::vector<std::unique_ptr<Block>> blocks_;
    std::vector<Block*> unused_;
};

}  // namespace magloom::results
