#include "sample_reader.hpp"

#include <algorithm>
#include <utility>

#include "magloom/io/line_reader.hpp"
#include "magloom/sample_names.hpp"

namespace magloom::depth {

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

bool is_saved(const Sample::Run& run) { return run.file.ends_with(kSketchSuffix); }

}  // namespace

const Sketch& Parcel::open() {
    if (is_saved(*run_)) {
        decode_block(block_, run_->file, sketch_);
        return sketch_;
    }
    packed_.clear();
    sketch_.clear();
    const auto add = [&](const Entry& entry, Mate mate) {
        entry.batch->pack(entry.record, packed_);
        sketch_.add(packed_[packed_.size() - 1], mate);
    };
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const Entry& entry = entries_[i];
        if (i + 1 < entries_.size() && are_mates(entry.read()->name(), entries_[i + 1].read()->name())) {
            add(entry, Mate::first);
            add(entries_[++i], Mate::second);
        } else if (run_->mate_file) {
            refuse_mates(*run_, entry.batch->first + entry.record, entry.read(), entries_[i + 1].read());
        } else {
            add(entry, Mate::none);
        }
    }
    return sketch_;
}

/// Hands a file's records to parcels one at a time, without copying them.
class SampleReader::Cursor {
public:
    explicit Cursor(const std::string& path) : reader_(path) {}

    /// Null at the end of the file.
    const SequenceRecord* peek() {
        if (!ended_ && (!batch_ || next_ == batch_->records.size())) refill();
        return ended_ ? nullptr : &batch_->records[next_];
    }

    /// Gives the record that peek() showed to the parcel, and returns its length plus one.
    std::size_t take(Parcel& parcel) {
        if (std::ranges::find(parcel.batches_, batch_) == parcel.batches_.end()) parcel.batches_.push_back(batch_);
        parcel.entries_.push_back({batch_.get(), next_});
        ++taken_;
        return batch_->records[next_++].bases.size() + 1;
    }

    std::uint64_t taken() const { return taken_; }
    std::uint64_t position() const { return reader_.position(); }

private:
    void refill() {
        batch_.reset();
        const auto idle = std::ranges::find(pool_, 1, &std::shared_ptr<RecordBatch>::use_count);
        batch_ = idle != pool_.end() ? *idle : pool_.emplace_back(std::make_shared<RecordBatch>());
        ended_ = !reader_.next(*batch_);
        next_ = 0;
    }

    SequenceReader reader_;
    std::vector<std::shared_ptr<RecordBatch>> pool_;
    std::shared_ptr<RecordBatch> batch_;
    std::uint32_t next_ = 0;
    std::uint64_t taken_ = 0;
    bool ended_ = false;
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
        reads_.reset();
        mates_.reset();
        reported_ = 0;
    }
    return false;
}

bool SampleReader::fill(Parcel& parcel) {
    const Sample::Run& run = sample_.runs[run_];
    parcel.run_ = &run;
    if (is_saved(run)) {
        if (!saved_) saved_.emplace(run.file);
        return saved_->next(parcel.block_);
    }
    if (!reads_) {
        reads_ = std::make_unique<Cursor>(run.file);
        if (run.mate_file) mates_ = std::make_unique<Cursor>(*run.mate_file);
    }
    constexpr std::size_t kParcelBases = 500'000;
    for (std::size_t bases = 0; bases < kParcelBases && reads_->peek() && (!mates_ || mates_->peek());) {
        bases += reads_->take(parcel);
        if (mates_) bases += mates_->take(parcel);
    }
    if (parcel.entries_.empty()) {
        if (mates_ && (reads_->peek() || mates_->peek()))
            refuse_mates(run, reads_->taken(), reads_->peek(), mates_->peek());
        return false;
    }
    // Interleaved mates must stay in one parcel.
    if (!mates_ && reads_->peek() && are_mates(parcel.entries_.back().read()->name(), reads_->peek()->name()))
        reads_->take(parcel);
    return true;
}

}  // namespace magloom::depth
