#include "bin_files.hpp"

#include <forward_list>
#include <optional>

#include "block_writer.hpp"
#include "magloom/error.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/parallel.hpp"

namespace magloom::results {
namespace {

[[noreturn]] void refuse_changed(const std::string& path) {
    throw InputError("{}: has changed since it was read", path);
}

/// Reads the inputs one after another.
class Replay {
public:
    Replay(const Paths& inputs, std::size_t item_count, std::string scratch)
        : inputs_(inputs), scratch_(std::move(scratch)), unread_(item_count) {}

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

private:
    const Paths& inputs_;
    std::string scratch_;
    std::size_t unread_;
    std::size_t opened_ = 0;
    std::optional<SequenceReader> reader_;
};

/// The thread that reads a batch goes on to copy it, while the text is in its cache.
struct alignas(64) Job {
    RecordBatch batch;
    std::forward_list<std::string> new_headers;
    std::vector<char*> places;  ///< Of each record, in a block.
    std::vector<BlockWriter::Block*> held;
};

/// Gives each record its place in a block of its bin's file. The records alone decide where blocks end, which makes
/// compressed files repeatable.
class Dealer {
public:
    Dealer(const Items& items, const Labels& bins, const BinFiles& files, BlockWriter& writer)
        : items_(items), bins_(bins), as_fastq_(files.fastq), writer_(writer), files_(files.paths.size()) {
        for (std::size_t item = 0; item < items.size(); ++item) ++files_[file_of(item)].records_left;
    }

    bool expects_records(std::size_t file) const { return files_[file].records_left > 0; }

    void deal(Job& job) {
        job.new_headers.clear();
        job.places.clear();
        job.held.clear();
        ++batches_;
        for (SequenceRecord& record : job.batch.records) {
            match_item(record, job);
            job.places.push_back(place(record.spelled_size(as_fastq_), file_of(item_++), job));
        }
    }

private:
    struct File {
        BlockWriter::Block* open = nullptr;
        std::size_t held_by_batch = 0;
        std::size_t records_left = 0;
    };

    std::size_t file_of(std::size_t item) const {
        return bins_.groups[item] == Labels::kNone ? files_.size() - 1 : bins_.groups[item];
    }

    /// A read that was renamed keeps the rest of its header.
    void match_item(SequenceRecord& record, Job& job) const {
        const std::string_view name = record.name();
        const std::string_view new_name = items_.names[item_];
        if (record.bases.size() != items_.lengths[item_] || !new_name.starts_with(name)) refuse_changed(job.batch.path);
        if (name.size() != new_name.size()) {
            record.header = job.new_headers.emplace_front(new_name).append(name.end(), record.header.end());
        }
    }

    /// A block is held for as long as it is open. That hold passes to the job that closes it.
    char* place(std::size_t bytes, std::size_t number, Job& job) {
        File& file = files_[number];
        char* place = file.open ? file.open->take(bytes) : nullptr;
        if (!place) {
            if (file.open) job.held.push_back(file.open);
            file.open = &writer_.start_block(number, bytes);
            file.held_by_batch = 0;
            place = file.open->take(bytes);
        }
        if (--file.records_left == 0 || file.open->is_full()) {
            job.held.push_back(std::exchange(file.open, nullptr));
        } else if (std::exchange(file.held_by_batch, batches_) != batches_) {
            job.held.emplace_back(file.open)->hold();
        }
        return place;
    }

    const Items& items_;
    const Labels& bins_;
    const bool as_fastq_;
    BlockWriter& writer_;
    std::vector<File> files_;
    std::size_t item_ = 0;
    std::size_t batches_ = 0;
};

}  // namespace

void write_bin_files(const Paths& inputs, const Items& items, const Labels& bins, const BinFiles& files,
                     Context& context) {
    context.start_progress("writing bins", items.size());
    BlockWriter writer(files.paths, files.gzip);
    Dealer dealer(items, bins, files, writer);
    for (std::size_t file = 0; file < files.paths.size(); ++file) {
        if (!dealer.expects_records(file)) writer.release(writer.start_block(file, 0));
    }
    Replay replay(inputs, items.size(), context.scratch_directory());
    const auto deal = [&](Job& job) {
        if (!replay.next(job.batch)) return false;
        dealer.deal(job);
        return true;
    };
    const auto copy = [&](Job& job) {
        for (std::size_t i = 0; i < job.places.size(); ++i) job.batch.records[i].spell(job.places[i], files.fastq);
        parallel_for(job.held.size(), [&](std::size_t i) { writer.release(*job.held[i]); });
    };
    ordered_pipeline<Job>(deal, copy, [&](Job& job) { context.advance(job.places.size()); });
}

}  // namespace magloom::results
