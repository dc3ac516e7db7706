#include "magloom/artifacts/reads.hpp"

#include <algorithm>
#include <deque>

#include "magloom/io/scratch_file.hpp"
#include "magloom/parallel.hpp"

namespace magloom {

/// The system lets one thread at a time write to a file, so several take turns. A batch's place is its offset in its
/// file times their number, plus that of the file.
struct Reads::Overflow {
    Overflow(const std::string& directory, std::uint64_t room) : room(room) {
        constexpr unsigned kMostFiles = 4;
        while (files.size() < std::min(worker_count(), kMostFiles)) files.emplace_back(directory);
    }

    std::uint64_t append(std::span<const std::uint64_t> words) {
        const std::size_t file = appended++ % files.size();
        return files[file].append(words.data(), words.size_bytes()) * files.size() + file;
    }
    void read(std::uint64_t place, std::span<std::uint64_t> words) const {
        files[place % files.size()].read(place / files.size(), words.data(), words.size_bytes());
    }

    std::deque<ScratchFile> files;
    const std::uint64_t room;
    std::atomic<std::uint64_t> stored = 0;
    std::atomic<std::uint64_t> appended = 0;
};

Reads::Reads(const std::string& scratch_directory, std::uint64_t resident_bytes)
    : overflow_(std::make_shared<Overflow>(scratch_directory, resident_bytes)) {}

Reads Reads::new_part() const {
    Reads part;
    part.overflow_ = overflow_;
    return part;
}

void Reads::append(Reads part) {
    for (Stored& stored : part.batches_) {
        stored.batch.first += size_;
        batches_.push_back(std::move(stored));
    }
    size_ += part.size_;
    known_bases_ += part.known_bases_;
}

Reads Reads::from_strings(const std::vector<std::string>& sequences) {
    constexpr std::size_t kBatchWords = 1 << 15;
    Reads reads;
    PackedBatch batch;
    for (const std::string& sequence : sequences) {
        batch.add(sequence);
        if (batch.words_.size() < kBatchWords && &sequence != &sequences.back()) continue;
        reads.append(batch);
        batch.clear();
    }
    return reads;
}

void Reads::append(const PackedBatch& batch) {
    Stored& stored = batches_.emplace_back();
    stored.batch.first = size_;
    stored.batch.entries_ = batch.entries_;
    stored.batch.stretches_ = batch.stretches_;
    for (const Stretch& stretch : batch.stretches_) stored.known_bases += stretch.end - stretch.begin;
    size_ += batch.size();
    known_bases_ += stored.known_bases;

    const std::size_t bytes = std::span(batch.words_).size_bytes();
    if (!overflow_ || (overflow_->stored += bytes) <= overflow_->room) {
        stored.batch.words_ = batch.words_;
        return;
    }
    stored.spill_place = overflow_->append(batch.words_);
    stored.spilled_words = batch.words_.size();
}

std::size_t Reads::batch_of(std::size_t item) const {
    const auto after = std::ranges::partition_point(batches_, [&](const Stored& s) { return s.batch.first <= item; });
    return after - batches_.begin() - 1;
}

const PackedBatch& Reads::load(std::size_t batch, PackedBatch& buffer) const {
    const Stored& stored = batches_[batch];
    if (stored.spilled_words == 0) return stored.batch;
    buffer.first = stored.batch.first;
    buffer.entries_ = stored.batch.entries_;
    buffer.stretches_ = stored.batch.stretches_;
    buffer.words_.resize(stored.spilled_words);
    overflow_->read(stored.spill_place, buffer.words_);
    return buffer;
}

void Reads::for_each_batch(const std::function<void(std::size_t, const PackedBatch&)>& visit) const {
    PerWorker<PackedBatch> buffers;
    parallel_for(batch_count(), [&](std::size_t index) { visit(index, load(index, buffers.local())); });
}

PackedSequence ReadCursor::operator[](std::size_t item) {
    if (batch_ == nullptr || item - batch_->first >= batch_->size())
        batch_ = &reads_.load(reads_.batch_of(item), buffer_);
    return (*batch_)[item - batch_->first];
}

}  // namespace magloom
