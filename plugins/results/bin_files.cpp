#include "bin_files.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "magloom/error.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/parallel.hpp"

namespace magloom::results {
namespace {

// The files' unfinished blocks share kOpenBytes.
constexpr std::size_t kOpenBytes = std::size_t{32} << 20;
constexpr std::size_t kSmallestBlock = std::size_t{1} << 12;
constexpr std::size_t kLargestBlock = std::size_t{1} << 19;

[[noreturn]] void refuse_changed(const std::string& path) {
    throw InputError("{}: has changed since it was read", path);
}

/// The batches that are dealt out together.
using Wave = std::vector<RecordBatch>;

/// Reads the inputs one after another.
class WaveReader {
public:
    WaveReader(const Paths& inputs, std::size_t item_count, std::string scratch)
        : inputs_(inputs), scratch_(std::move(scratch)), unread_(item_count) {}

    /// Leaves the wave empty at the end.
    void fill(Wave& wave) {
        constexpr std::size_t kBatchesPerThread = 2;
        wave.resize(reader_ || opened_ < inputs_.files.size() ? kBatchesPerThread * worker_count() : 0);
        std::size_t count = 0;
        while (count < wave.size() && next(wave[count])) ++count;
        wave.resize(count);
    }

private:
    bool next(RecordBatch& batch) {
        while (!reader_ || !reader_->next(batch)) {
            reader_.reset();
            if (opened_ == inputs_.files.size()) {
                if (unread_ > 0) refuse_changed(inputs_.files.back());
                return false;
            }
            InputFile file(inputs_.files[opened_++]);
            file.follow_bookmarks(scratch_);
            reader_.emplace(std::move(file));
        }
        if (batch.records.size() > unread_) refuse_changed(batch.path);
        unread_ -= batch.records.size();
        return true;
    }

    const Paths& inputs_;
    std::string scratch_;
    std::size_t unread_;
    std::size_t opened_ = 0;
    std::optional<SequenceReader> reader_;
};

/// The next piece of one file. It fills over several waves, and ends where the records alone decide, which makes
/// compressed files repeatable.
struct alignas(64) Block {
    struct Entry {
        const RecordBatch* batch;
        std::uint32_t record;
        std::uint32_t item;
    };
    std::size_t file = 0;
    std::size_t dealt_bytes = 0;
    bool is_whole = false;
    std::vector<Entry> unspelled;
    std::string text;
};

/// Makes a text a gzip member. Readers take the concatenation of members for one stream.
class Compressor {
public:
    void compress(std::string& text) {
        constexpr int kFastLevel = 1;
        if (!state_) state_.reset(libdeflate_alloc_compressor(kFastLevel), libdeflate_free_compressor);
        if (!state_) throw std::bad_alloc();
        output_.resize(std::max(output_.size(), libdeflate_gzip_compress_bound(state_.get(), text.size())));
        text.assign(output_, 0,
                    libdeflate_gzip_compress(state_.get(), text.data(), text.size(), output_.data(), output_.size()));
    }

private:
    std::shared_ptr<libdeflate_compressor> state_;
    std::string output_;
};

/// Each round, while the next wave is read, this wave's records are spelled into their blocks, and the blocks that
/// the last wave made whole are written. Only the choice of a block for each record is left to one thread.
class BinWriter {
public:
    BinWriter(const Items& items, const Labels& bins, const BinFiles& files)
        : items_(items),
          bins_(bins),
          files_(files),
          block_size_(std::clamp<std::size_t>(kOpenBytes / files.paths.size(), kSmallestBlock, kLargestBlock)),
          open_(files.paths.size()) {}

    void run(WaveReader& reader, Context& context) {
        Wave wave;
        Wave next;
        for (reader.fill(wave); !wave.empty(); wave.swap(next)) {
            for (const RecordBatch& batch : wave) {
                deal(batch);
                context.advance(batch.records.size());
            }
            round([&] { reader.fill(next); });
        }
        // Even an empty block is written, so that every file exists.
        for (std::size_t file = 0; file < open_.size(); ++file) {
            to_spell_.push_back(&open_block(file));
            to_spell_.back()->is_whole = true;
        }
        while (!to_spell_.empty() || !to_write_.empty()) round([] {});
    }

private:
    Block& open_block(std::size_t file) {
        if (!open_[file]) {
            if (unused_.empty()) unused_.push_back(blocks_.emplace_back(std::make_unique<Block>()).get());
            open_[file] = unused_.back();
            unused_.pop_back();
            open_[file]->file = file;
        }
        return *open_[file];
    }

    void deal(const RecordBatch& batch) {
        for (std::uint32_t i = 0; i < batch.records.size(); ++i, ++item_) {
            const std::int32_t bin = bins_.groups[item_];
            Block& block = open_block(bin == Labels::kNone ? open_.size() - 1 : bin);
            if (block.unspelled.empty()) to_spell_.push_back(&block);
            block.unspelled.push_back({&batch, i, item_});
            block.dealt_bytes +=
                batch.records[i].header.size() + batch.records[i].bases.size() * (files_.fastq ? 2 : 1);
            block.is_whole = block.dealt_bytes >= block_size_;
            if (block.is_whole) open_[block.file] = nullptr;
        }
    }

    /// A read that was renamed keeps the rest of its header.
    void spell(const Block::Entry& entry, std::string& text) const {
        SequenceRecord record = entry.batch->records[entry.record];
        const std::string_view name = record.name();
        const std::string_view new_name = items_.names[entry.item];
        if (record.bases.size() != items_.lengths[entry.item] || !new_name.starts_with(name)) {
            refuse_changed(entry.batch->path);
        }
        std::string header;
        if (name.size() != new_name.size()) {
            record.header = header.assign(new_name).append(name.end(), record.header.end());
        }
        record.append_to(text, files_.fastq);
    }

    void spell(Block& block) {
        if (block.dealt_bytes > kSmallestBlock) block.text.reserve(2 * block_size_);
        for (const Block::Entry& entry : block.unspelled) spell(entry, block.text);
        block.unspelled.clear();
        if (block.is_whole && files_.gzip) compressors_.local().compress(block.text);
    }

    /// Writes all blocks of a file if this is the first of them.
    void write(std::size_t first) const {
        const std::size_t file = to_write_[first]->file;
        if (first > 0 && to_write_[first - 1]->file == file) return;
        OutputFile output(files_.paths[file], OutputFile::Mode::append);
        for (std::size_t i = first; i < to_write_.size() && to_write_[i]->file == file; ++i) {
            output.write(to_write_[i]->text);
        }
        output.close();
    }

    void round(const std::function<void()>& read) {
        parallel_for(1 + to_spell_.size() + to_write_.size(), [&](std::size_t task) {
            if (task == 0) return read();
            if (task <= to_spell_.size()) return spell(*to_spell_[task - 1]);
            write(task - 1 - to_spell_.size());
        });
        for (Block* block : to_write_) {
            block->text.clear();
            if (block->text.capacity() > 4 * block_size_) block->text.shrink_to_fit();
            block->dealt_bytes = 0;
            unused_.push_back(block);
        }
        std::erase_if(to_spell_, [](const Block* block) { return !block->is_whole; });
        std::ranges::stable_sort(to_spell_, {}, &Block::file);
        to_write_ = std::exchange(to_spell_, {});
    }

    const Items& items_;
    const Labels& bins_;
    const BinFiles& files_;
    const std::size_t block_size_;
    std::uint32_t item_ = 0;
    std::vector<std::unique_ptr<Block>> blocks_;
    std::vector<Block*> open_;  ///< For each file, or null.
    std::vector<Block*> to_spell_;
    std::vector<Block*> to_write_;  ///< By file, and then in order.
    std::vector<Block*> unused_;
    PerWorker<Compressor> compressors_;
};

}  // namespace

void write_bin_files(const Paths& inputs, const Items& items, const Labels& bins, const BinFiles& files,
                     Context& context) {
    context.start_progress("writing bins", items.size());
    WaveReader reader(inputs, items.size(), context.scratch_directory());
    BinWriter(items, bins, files).run(reader, context);
}

}  // namespace magloom::results
