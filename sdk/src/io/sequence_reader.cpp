#include "magloom/io/sequence_reader.hpp"

#include <algorithm>

#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"
#include "sequence_formats.hpp"

namespace magloom {

using namespace std::string_view_literals;

std::string_view SequenceRecord::name() const {
    const auto blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    std::string_view word(std::ranges::find_if_not(header, blank), header.end());
    word = word.substr(0, word.find(' '));
    return word.substr(0, word.find('\t'));
}

std::size_t SequenceRecord::spelled_size(bool as_fastq) const {
    return header.size() + bases.size() + 3 + (as_fastq ? bases.size() + 3 : 0);
}

void SequenceRecord::spell(char* place, bool as_fastq) const {
    const auto put = [&](auto... texts) { ((place = std::copy_n(texts.data(), texts.size(), place)), ...); };
    put(as_fastq ? "@"sv : ">"sv, header, "\n"sv, bases, "\n"sv);
    if (!as_fastq) return;
    put("+\n"sv, qualities);
    *std::fill_n(place, bases.size() - qualities.size(), '!') = '\n';
}

void SequenceRecord::append_to(std::string& text, bool as_fastq) const {
    const std::size_t start = text.size();
    text.resize_and_overwrite(start + spelled_size(as_fastq), [&](char* letters, std::size_t size) {
        spell(letters + start, as_fastq);
        return size;
    });
}

void refuse_record(const RecordBatch& batch, std::size_t record, std::string_view header, std::string_view cause) {
    const std::string name = excerpt(SequenceRecord{header, {}, {}}.name());
    throw InputError("{}, record {}{}: {}", batch.path, batch.first + record + 1, name.empty() ? "" : " (" + name + ")",
                     cause);
}

void limit_length(const RecordBatch& batch, std::size_t record, std::string_view header, std::size_t bases) {
    if (bases <= kMaxSequenceLength) return;
    refuse_record(batch, record, header, fmt::format("has more than {} bases", kMaxSequenceLength));
}

BaseTally RecordBatch::pack(std::size_t record, PackedBatch& packed) const {
    const SequenceRecord& text = records[record];
    const BaseTally tally = packed.add(text.bases);
    if (tally.illegal) {
        refuse_record(*this, record, text.header,
                      fmt::format("base {} is '{}', which is not a letter", tally.illegal - text.bases.data() + 1,
                                  excerpt({tally.illegal, 1})));
    }
    return tally;
}

SequenceReader::SequenceReader(const std::string& path) : SequenceReader(InputFile(path)) {}

SequenceReader::SequenceReader(InputFile file) {
    format_ = file.holds_alignments() ? open_alignment_sequences(std::move(file))
                                      : open_fastx(std::move(file), TextEnd::file);
}

SequenceReader::SequenceReader(std::unique_ptr<Format> format) : format_(std::move(format)) {}

SequenceReader::~SequenceReader() = default;

bool SequenceReader::next(RecordBatch& batch) {
    batch.records.clear();
    batch.path = format_->file().path();
    batch.first = records_;
    format_->fill(batch);
    records_ += batch.records.size();
    for (std::size_t i = 0; i < batch.records.size(); ++i) {
        const SequenceRecord& record = batch.records[i];
        if (record.header.empty() || (record.header[0] <= ' ' && record.name().empty()))
            refuse_record(batch, i, {}, "has no name");
        limit_length(batch, i, record.header, record.bases.size());
    }
    return !batch.records.empty();
}

std::uint64_t SequenceReader::position() const { return format_->position(); }

}  // namespace magloom
