#include "sample_reader.hpp"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <utility>

#include "magloom/io/line_reader.hpp"
#include "magloom/parallel.hpp"
#include "magloom/sample_names.hpp"

namespace magloom::depth {

bool Sample::Run::is_sketch() const { return file.ends_with(kSketchSuffix); }

std::vector<Sample> samples_of(const Paths& paths) {
    const std::vector<std::string> names = paths.samples.empty() ? distinct_file_names(paths.files) : paths.samples;
    std::vector<Sample> samples;
    for (std::size_t i = 0; i < paths.files.size(); ++i) {
        auto sample = std::ranges::find(samples, names[i], &Sample::name);
        if (sample == samples.end()) sample = samples.insert(sample, {names[i], {}});
        sample->runs.push_back({paths.files[i]});
        if (std::ranges::binary_search(paths.mate_files, i + 1)) sample->runs.back().mate_file = paths.files[++i];
    }
    return samples;
}

namespace {

[[noreturn]] void refuse_mates(const Sample::Run& run, std::uint64_t record, const SequenceRecord* read,
                               const SequenceRecord* mate) {
    const auto describe = [](const SequenceRecord* one) { return one ? excerpt(one->name()) : "no read"; };
    throw InputError(
        "{} and {}, record {}: the mates are out of step, with {} against {}; a file is cut short, or "
        "they were filtered separately",
        run.file, run.mate_file.value_or(""), record + 1, describe(read), describe(mate));
}

}  // namespace

const Sketch& Parcel::open() {
    if (run_->is_sketch()) {
        decode_block(block_, run_->file, sketch_);
        return sketch_;
    }
    packed_.clear();
    sketch_.clear();
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const Entry& entry = entries_[i];
        if (run_->mate_file && entry.mate == Mate::first &&
            !are_mates(entry.read()->name(), entries_[i + 1].read()->name())) {
            refuse_mates(*run_, entry.batch->first + entry.record, entry.read(), entries_[i + 1].read());
        }
        entry.batch->pack(entry.record, packed_);
    }
    for (std::size_t i = 0; i < entries_.size(); ++i) sketch_.add(packed_[i], entries_[i].mate);
    return sketch_;
}

/// Hands a file's records to parcels one at a time, without copying them.
class SampleReader::Cursor {
public:
    Cursor(InputFile file, bool may_interleave) : reader_(std::move(file)), may_interleave_(may_interleave) {}

    /// Whether peek() would have to read the file.
    bool is_dry() const { return is_batch_used() && !ahead_ && !has_stopped_; }

    /// Reads the next batch before its turn. A fault waits for that turn, so that the earliest of two files is named.
    void read_ahead() try {
        if (ahead_ || has_stopped_) return;
        if (is_batch_used()) batch_.reset();
        const auto idle = std::ranges::find(pool_, 1, &std::shared_ptr<RecordBatch>::use_count);
        const auto& batch = idle != pool_.end() ? *idle : pool_.emplace_back(std::make_shared<RecordBatch>());
        has_stopped_ = !reader_.next(*batch);
        if (!has_stopped_) ahead_ = batch;
    } catch (const InputError&) {
        fault_ = std::current_exception();
        has_stopped_ = true;
    }

    /// Null at the end of the file.
    const SequenceRecord* peek() {
        if (is_batch_used()) next_batch();
        return batch_ ? &batch_->records[next_] : nullptr;
    }

    /// Whether the next record is named like a mate of the one before it.
    bool at_mate() { return peek() && follows_mate_[next_]; }

    /// Gives the record that peek() showed to the parcel, and returns its length.
    std::size_t take(Parcel& parcel, Mate mate) {
        if (!std::ranges::contains(parcel.batches_, batch_)) parcel.batches_.push_back(batch_);
        parcel.entries_.push_back({batch_.get(), next_, mate});
        ++taken_;
        return batch_->records[next_++].bases.size();
    }

    std::uint64_t taken() const { return taken_; }
    std::uint64_t position() const { return reader_.position(); }

private:
    bool is_batch_used() const { return !batch_ || next_ == batch_->records.size(); }

    void next_batch() {
        read_ahead();
        if (fault_) std::rethrow_exception(fault_);
        batch_ = std::move(ahead_);
        next_ = 0;
        if (batch_ && may_interleave_) compare_names(batch_->records);
    }

    void compare_names(const std::vector<SequenceRecord>& records) {
        follows_mate_.resize(records.size());
        parallel_chunks(records.size(), 512, [&](std::size_t begin, std::size_t end) {
            std::string_view before = begin == 0 ? std::string_view(last_name_) : records[begin - 1].name();
            for (std::size_t i = begin; i < end; ++i) {
                const std::string_view name = records[i].name();
                follows_mate_[i] = are_mates(std::exchange(before, name), name);
            }
        });
        last_name_ = records.back().name();
    }

    SequenceReader reader_;
    bool may_interleave_;
    std::vector<std::uint8_t> follows_mate_;
    std::string last_name_;  ///< Of the batch before.
    std::vector<std::shared_ptr<RecordBatch>> pool_;
    std::shared_ptr<RecordBatch> batch_;
    std::uint32_t next_ = 0;
    std::uint64_t taken_ = 0;
    std::shared_ptr<RecordBatch> ahead_;
    bool has_stopped_ = false;  ///< At the end of the file, or at `fault_`.
    std::exception_ptr fault_;
};

SampleReader::SampleReader(const Sample& sample, Context& context) : sample_(sample), context_(context) {}
SampleReader::~SampleReader() = default;

bool SampleReader::next(Parcel& parcel) {
    parcel.entries_.clear();
    parcel.batches_.clear();
    parcel.number = parcels_++;
    for (; run_ < sample_.runs.size(); ++run_) {
        if (fill(parcel)) {
            const auto position = saved_ ? saved_->position() : reads_->position() + (mates_ ? mates_->position() : 0);
            context_.advance(position - std::exchange(reported_, position));
            return true;
        }
        saved_.reset();
        if (pipes_) pipes_->finish();
        pipes_.reset();
        reads_.reset();
        mates_.reset();
        reported_ = 0;
    }
    return false;
}

void SampleReader::open(const Sample::Run& run) {
    if (run.mate_file && std::filesystem::is_fifo(run.file) && std::filesystem::is_fifo(*run.mate_file))
        pipes_.emplace(run.file, *run.mate_file);
    reads_ = std::make_unique<Cursor>(pipes_ ? pipes_->open(0) : InputFile(run.file), !run.mate_file);
    if (run.mate_file) mates_ = std::make_unique<Cursor>(pipes_ ? pipes_->open(1) : InputFile(*run.mate_file), false);
}

bool SampleReader::fill(Parcel& parcel) {
    const Sample::Run& run = sample_.runs[run_];
    parcel.run_ = &run;
    if (run.is_sketch()) {
        if (!saved_) saved_.emplace(run.file);
        return saved_->next(parcel.block_);
    }
    if (!reads_) open(run);
    constexpr std::size_t kParcelBases = 500'000;
    for (std::size_t bases = 0; bases < kParcelBases && has_fragment();) {
        bases += take_fragment(parcel) + 1;
    }
    // The parcel before has gone ahead, so an earlier pair that is out of step is named first.
    if (parcel.entries_.empty() && mates_ && (reads_->peek() || mates_->peek()))
        refuse_mates(run, reads_->taken(), reads_->peek(), mates_->peek());
    return !parcel.entries_.empty();
}

bool SampleReader::has_fragment() {
    if (!mates_) return reads_->peek();
    if (reads_->is_dry() || mates_->is_dry()) {
        // Inflating is most of the work, so the two files are read side by side.
        parallel_for(2, [&](std::size_t file) { (file == 0 ? reads_ : mates_)->read_ahead(); });
    }
    return reads_->peek() && mates_->peek();
}

std::size_t SampleReader::take_fragment(Parcel& parcel) {
    const std::size_t bases = reads_->take(parcel, Mate::first);
    if (mates_) return bases + mates_->take(parcel, Mate::second);
    if (reads_->at_mate()) return bases + reads_->take(parcel, Mate::second);
    parcel.entries_.back().mate = Mate::none;
    return bases;
}

}  // namespace magloom::depth
