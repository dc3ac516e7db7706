#include <algorithm>
#include <optional>
#include <utility>

#include "fastx_records.hpp"
#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/parallel.hpp"
#include "sequence_formats.hpp"
#include "thread_share.hpp"

namespace magloom {
namespace {

/// All that a reader knows between two batches.
struct Cursor {
    std::uint64_t offset = 0;  ///< Of the next byte to read: a multiple of kBatchBytes, until the file ends.
    std::string carried;       ///< The unfinished record before it.
    bool exhausted = false;
};

/// A batch that was read before its turn, from a guess at the cursor. It is used only if the guess proves right, so
/// batches and messages are those of one thread.
struct alignas(64) EarlyBatch {
    std::uint64_t offset = 0;
    std::optional<std::size_t> carried_size;  ///< Empty if there was no guess, or it led to an error.
    RecordBatch batch;
    Cursor after;
};

ThreadShare::Total open_readers = 0;

class FastxFormat final : public SequenceReader::Format {
public:
    FastxFormat(InputFile file, TextEnd end) : file_(std::move(file)), end_(end), plain_size_(file_.plain_size()) {}

    void fill(RecordBatch& batch) override {
        while (batch.records.empty() && !cursor_.exhausted) {
            if (!take_early(batch)) advance(cursor_, batch, Turn::due);
        }
        if (!batch.records.empty()) is_fastq_ = batch.records.back().header.data()[-1] == '@';
    }

    const InputFile& file() const override { return file_; }
    std::uint64_t position() const override { return plain_size_ > 0 ? cursor_.offset : file_.position(); }

private:
    enum class Turn : bool { due, early };

    /// Reads on, and adds the records that this completes.
    void advance(Cursor& cursor, RecordBatch& batch, Turn turn) {
        const bool at_start = cursor.offset == 0;
        if (batch.text.size() < cursor.carried.size()) batch.text.resize(cursor.carried.size());
        std::size_t filled = cursor.carried.copy(batch.text.data(), cursor.carried.size());
        std::string_view unfinished;
        do {
            // Growing steps keep the cost linear for a record that is longer than a batch.
            std::size_t wanted = kBatchBytes * std::max<std::size_t>(1, filled / 2 / kBatchBytes);
            if (at_start && plain_size_ > 0) wanted = std::min(wanted, plain_size_ + 1);
            if (batch.text.size() < filled + wanted) batch.text.resize(filled + wanted);
            const std::size_t count = read(cursor.offset, batch.text.data() + filled, wanted, batch, turn);
            filled += count;
            cursor.offset += count;
            cursor.exhausted = count < wanted;
            const std::string_view text(batch.text.data(), filled);
            unfinished =
                split_records(at_start ? without_bom(text) : text, cursor.exhausted && end_ == TextEnd::file, batch);
        } while (batch.records.empty() && unfinished.size() >= kBatchBytes && !cursor.exhausted);
        if (cursor.exhausted && end_ == TextEnd::next_record && unfinished.size() != 1) {
            throw InputError("the section ends within a record");
        }
        cursor.carried = unfinished;
    }

    std::size_t read(std::uint64_t offset, char* buffer, std::size_t size, const RecordBatch& batch, Turn turn) try {
        if (plain_size_ > 0 || offset + size <= file_.ready_end()) return file_.read_at(offset, buffer, size);
        if (turn == Turn::early) throw InputError("not inflated yet");  // read_early() drops the batch.
        file_.skip_to(offset);
        return file_.read(buffer, size);
    } catch (const InputError& error) {
        throw InputError("{} (at or after record {})", error.what(), batch.first + 1);
    }

    /// Looks ever further back from the cursor's offset for a record's start, and follows the records from there.
    bool guess_carried(Cursor& cursor, RecordBatch& scratch) const {
        if (scratch.text.size() < kBatchBytes) scratch.text.resize(kBatchBytes);
        for (std::size_t reach = kBatchBytes / 64; reach <= kBatchBytes; reach *= 2) {
            const std::string_view text(scratch.text.data(),
                                        file_.read_at(cursor.offset - reach, scratch.text.data(), reach));
            const std::size_t start = guess_record_start(text, *is_fastq_);
            if (start == std::string_view::npos) continue;
            cursor.carried = split_records(text.substr(start), false, scratch);
            return true;
        }
        return false;
    }

    void read_early(EarlyBatch& early) try {
        early.carried_size.reset();
        early.after.offset = early.offset;
        if (early.offset == cursor_.offset) {
            early.after.carried = cursor_.carried;
        } else if (!guess_carried(early.after, early.batch)) {
            return;
        }
        const std::size_t carried_size = early.after.carried.size();
        early.batch.records.clear();
        advance(early.after, early.batch, Turn::early);
        early.carried_size = carried_size;
    } catch (const InputError&) {
        // A true fault is met again in its turn, when the record's number is known.
    }

    /// Reads a batch on each thread that this file may count on.
    void read_ahead() {
        const std::uint64_t end = file_.ready_end();
        if (!is_fastq_.has_value() || cursor_.offset >= end || cursor_.carried.size() > kBatchBytes) return;
        const std::size_t count =
            std::min<std::uint64_t>(share_.of(worker_count()), (end - cursor_.offset) / kBatchBytes);
        // Finding the records is about half the work of loading them, so of two threads one is enough for it.
        if (count < 3) return;
        early_.resize(count);
        for (std::size_t i = 0; i < count; ++i) early_[i].offset = cursor_.offset + i * kBatchBytes;
        parallel_for(count, [&](std::size_t i) { read_early(early_[i]); });
    }

    bool take_early(RecordBatch& batch) {
        if (early_.empty() || cursor_.offset > early_.back().offset) read_ahead();
        const auto early = std::ranges::find(early_, cursor_.offset, &EarlyBatch::offset);
        if (early == early_.end() || early->carried_size != cursor_.carried.size()) return false;
        batch.text.swap(early->batch.text);
        batch.records.swap(early->batch.records);
        std::swap(cursor_, early->after);
        return true;
    }

    InputFile file_;
    const TextEnd end_;
    const std::uint64_t plain_size_;  ///< 0 for a pipe or a compressed file.
    Cursor cursor_;
    std::optional<bool> is_fastq_;  ///< Known from the first record on.
    ThreadShare share_{open_readers};
    std::vector<EarlyBatch> early_;
};

}  // namespace

std::unique_ptr<SequenceReader::Format> open_fastx(InputFile file, TextEnd end) {
    return std::make_unique<FastxFormat>(std::move(file), end);
}

}  // namespace magloom
