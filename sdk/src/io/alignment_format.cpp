#include <htslib/sam.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <utility>

#include "bam_stream.hpp"
#include "magloom/io/alignment_file.hpp"
#include "magloom/parallel.hpp"
#include "sequence_formats.hpp"

namespace magloom {
namespace {

/// The two letters of every byte of a BAM sequence.
constexpr auto kLetterPairs = [] {
    constexpr std::string_view kLetters = "=ACMGRSVTWYHKDBN";
    std::array<std::array<char, 2>, 256> pairs{};
    for (std::size_t byte = 0; byte < pairs.size(); ++byte) pairs[byte] = {kLetters[byte >> 4], kLetters[byte & 15]};
    return pairs;
}();

/// Spells the read as it was sequenced: an aligner stores it on the reference's strand. May write one letter more.
void spell_bases(const bam1_t& record, char* letters) {
    const std::uint8_t* const packed = bam_get_seq(&record);
    const std::size_t length = record.core.l_qseq;
    if (bam_is_rev(&record)) {
        for (std::size_t i = 0; i < length; ++i) letters[length - 1 - i] = "=TGKCYSBAWRDMHVN"[bam_seqi(packed, i)];
    } else {
        for (std::size_t i = 0; i < length; i += 2) std::memcpy(letters + i, kLetterPairs[packed[i / 2]].data(), 2);
    }
}

void spell_qualities(const bam1_t& record, char* letters) {
    const std::uint8_t* const qualities = bam_get_qual(&record);
    const std::size_t length = record.core.l_qseq;
    for (std::size_t i = 0; i < length; ++i) letters[i] = static_cast<char>(std::min<int>(qualities[i], 93) + '!');
    if (bam_is_rev(&record)) std::reverse(letters, letters + length);
}

bool is_primary(const bam1_t& record) { return (record.core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)) == 0; }

/// At most.
std::size_t spelled_size(const bam1_t& record) { return record.core.l_qname + 2UZ * record.core.l_qseq + 1; }

SequenceRecord spell_read(const bam1_t& record, char* header) {
    constexpr std::uint8_t kNoQualities = 0xff;
    const char* const name = bam_get_qname(&record);
    const std::size_t length = record.core.l_qseq;
    char* const bases = std::copy_n(name, strnlen(name, record.core.l_qname), header);
    const bool has_qualities = length > 0 && *bam_get_qual(&record) != kNoQualities;
    spell_bases(record, bases);
    if (has_qualities) spell_qualities(record, bases + length);
    return {{header, bases}, {bases, length}, {bases + length, has_qualities ? length : 0}};
}

void spell_run(std::span<const BamStream::Bytes> records, RecordBatch& batch) {
    auto reads = records | std::views::transform(BamStream::view_of) | std::views::filter(is_primary);
    std::size_t size = 0;
    for (const bam1_t& read : reads) size += spelled_size(read);
    if (batch.text.size() < size) batch.text.resize(size);
    for (char* place = batch.text.data(); const bam1_t& read : reads) {
        batch.records.push_back(spell_read(read, std::exchange(place, place + spelled_size(read))));
    }
}

}  // namespace

class AlignmentFormat final : public SequenceReader::Format {
public:
    explicit AlignmentFormat(InputFile file) : file_(std::move(file), worker_count()), stream_(file_.stream_bam()) {}

    void fill(RecordBatch& batch) override { stream_ ? fill_from_round(batch) : fill_by_record(batch); }
    const InputFile& file() const override { return file_.file(); }

private:
    /// BAM is spelled on all threads, a round of batches at a time.
    void fill_from_round(RecordBatch& batch) {
        while (batch.records.empty()) {
            if (given_ == spelled_) {
                round_.resize(stream_->round_size());
                given_ = spelled_ = 0;
                spelled_ = stream_->take(round_.size(), Phase::Order::any,
                                         [&](std::size_t run, auto records) { spell_run(records, round_[run]); });
                if (spelled_ == 0) return;
            }
            RecordBatch& next = round_[given_++];
            batch.text.swap(next.text);
            batch.records.swap(next.records);
        }
    }

    void fill_by_record(RecordBatch& batch) {
        for (std::size_t used = 0; held_ || (held_ = next_primary()); held_ = false) {
            const std::size_t needed = spelled_size(*record_);
            if (used == 0) batch.text.resize(std::max(kBatchBytes, needed));
            if (used + needed > batch.text.size()) return;
            batch.records.push_back(spell_read(*record_, batch.text.data() + used));
            used += needed;
        }
    }

    bool next_primary() {
        while (!exhausted_ && file_.next(*record_)) {
            if (is_primary(*record_)) return true;
        }
        exhausted_ = true;
        return false;
    }

    AlignmentFile file_;
    std::unique_ptr<BamStream> stream_;
    std::vector<RecordBatch> round_;
    std::size_t spelled_ = 0;
    std::size_t given_ = 0;
    std::shared_ptr<bam1_t> record_{bam_init1(), bam_destroy1};
    bool held_ = false;  ///< The record did not fit into the last batch.
    bool exhausted_ = false;
};

std::unique_ptr<SequenceReader::Format> open_alignment_sequences(InputFile file) {
    return std::make_unique<AlignmentFormat>(std::move(file));
}

}  // namespace magloom
