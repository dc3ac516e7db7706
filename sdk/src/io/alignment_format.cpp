#include <htslib/sam.h>

#include <algorithm>
#include <array>
#include <cstring>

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

class AlignmentFormat final : public SequenceReader::Format {
public:
    explicit AlignmentFormat(InputFile file) : file_(std::move(file), worker_count()) {}

    void fill(RecordBatch& batch) override {
        constexpr std::uint8_t kNoQualities = 0xff;
        for (std::size_t used = 0; held_ || (held_ = next_primary()); held_ = false) {
            const std::string_view name = bam_get_qname(record_);
            const std::size_t length = record_->core.l_qseq;
            const std::size_t needed = name.size() + 2 * length + 1;
            if (used == 0) batch.text.resize(std::max(kBatchBytes, needed));
            if (used + needed > batch.text.size()) return;
            char* const header = batch.text.data() + used;
            char* const bases = std::ranges::copy(name, header).out;
            const bool has_qualities = length > 0 && *bam_get_qual(record_) != kNoQualities;
            spell_bases(*record_, bases);
            if (has_qualities) spell_qualities(*record_, bases + length);
            batch.records.push_back({{header, bases}, {bases, length}, {bases + length, has_qualities ? length : 0}});
            used += needed;
        }
    }

    const InputFile& file() const override { return file_.file(); }

private:
    bool next_primary() {
        while (!exhausted_ && file_.next(*record_)) {
            if ((record_->core.flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY)) == 0) return true;
        }
        exhausted_ = true;
        return false;
    }

    AlignmentFile file_;
    std::shared_ptr<bam1_t> record_{bam_init1(), bam_destroy1};
    bool held_ = false;  ///< The record did not fit into the last batch.
    bool exhausted_ = false;
};

}  // namespace

std::unique_ptr<SequenceReader::Format> open_alignment_sequences(InputFile file) {
    return std::make_unique<AlignmentFormat>(std::move(file));
}

}  // namespace magloom
