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

/// The next piece of one file.
struct Block {
    std::size_t file = 0;
    std::string text;
    std::string spare;
    std::shared_ptr<libdeflate_compressor> compressor;

    /// Each block is a gzip member of its own. Readers take their concatenation for one stream.
    void compress() {
        constexpr int kFastLevel = 1;
        if (!compressor) compressor.reset(libdeflate_alloc_compressor(kFastLevel), libdeflate_free_compressor);
        if (!compressor) throw std::bad_alloc();
        spare.resize(libdeflate_gzip_compress_bound(compressor.get(), text.size()));
        spare.resize(libdeflate_gzip_compress(compressor.get(), text.data(), text.size(), spare.data(), spare.size()));
        text.swap(spare);
    }
};

/// Deals records out to a buffer for each file, and gives a buffer away once it is full. Where a block ends depends on
/// the records alone, which makes compressed files repeatable.
class Dealer {
public:
    Dealer(const Paths& inputs, const Items& items, const Labels& bins, const BinFiles& files)
        : inputs_(inputs),
          items_(items),
          bins_(bins),
          fastq_(files.fastq),
          buffers_(files.paths.size()),
          block_size_(std::clamp<std::size_t>((std::size_t{32} << 20) / buffers_.size(), 1 << 12, 1 << 19)) {}

    bool next(Block& block) {
        while (const SequenceRecord* record = next_record()) {
            const std::int32_t bin = bins_.groups[item_];
            block.file = bin == Labels::kNone ? buffers_.size() - 1 : bin;
            append(*record, buffers_[block.file]);
            ++item_;
            if (buffers_[block.file].size() >= block_size_) return give_away(block);
        }
        // Even an empty buffer makes a last block, so that every file exists.
        block.file = flushed_++;
        return block.file < buffers_.size() && give_away(block);
    }

    std::size_t items_done() const { return item_; }

private:
    bool give_away(Block& block) {
        block.text.clear();
        if (block.text.capacity() > 4 * block_size_) block.text.shrink_to_fit();
        block.text.swap(buffers_[block.file]);
        return true;
    }

    const SequenceRecord* next_record() {
        while (record_ == batch_.records.size()) {
            record_ = 0;
            if (reader_ && reader_->next(batch_)) break;
            reader_.reset();
            if (opened_ == inputs_.files.size()) {
                if (item_ != items_.size()) refuse();
                return nullptr;
            }
            reader_.emplace(inputs_.files[opened_++]);
        }
        const SequenceRecord& record = batch_.records[record_++];
        if (item_ == items_.size() || record.bases.size() != items_.lengths[item_] ||
            !items_.names[item_].starts_with(record.name())) {
            refuse();
        }
        return &record;
    }

    /// A read that was renamed keeps the rest of its header.
    void append(SequenceRecord record, std::string& text) const {
        const std::string_view name = record.name();
        std::string header;
        if (name.size() != items_.names[item_].size()) {
            header.assign(items_.names[item_]).append(name.end(), record.header.end());
            record.header = header;
        }
        record.append_to(text, fastq_);
    }

    [[noreturn]] void refuse() const { throw InputError("{}: has changed since it was read", batch_.path); }

    const Paths& inputs_;
    const Items& items_;
    const Labels& bins_;
    bool fastq_;
    std::vector<std::string> buffers_;
    std::size_t block_size_;
    std::optional<SequenceReader> reader_;
    RecordBatch batch_;
    std::size_t opened_ = 0;
    std::size_t record_ = 0;
    std::size_t item_ = 0;
    std::size_t flushed_ = 0;
};

}  // namespace

void write_bin_files(const Paths& inputs, const Items& items, const Labels& bins, const BinFiles& files,
                     Context& context) {
    context.start_progress("writing bins", items.size());
    Dealer dealer(inputs, items, bins, files);
    const auto deal = [&](Block& block) {
        const std::size_t before = dealer.items_done();
        const bool more = dealer.next(block);
        context.advance(dealer.items_done() - before);
        return more;
    };
    const auto compress = [&](Block& block) {
        if (files.gzip) block.compress();
    };
    ordered_pipeline<Block>(deal, compress, [&](const Block& block) {
        OutputFile file(files.paths[block.file], OutputFile::Mode::append);
        file.write(block.text);
        file.close();
    });
}

}  // namespace magloom::results
