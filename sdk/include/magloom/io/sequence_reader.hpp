#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "magloom/io/input_file.hpp"
#include "magloom/packed_sequence.hpp"

namespace magloom {

/// The longest sequence that can be read.
inline constexpr std::size_t kMaxSequenceLength = std::size_t{1} << 30;

struct SequenceRecord {
    std::string_view header;     ///< Without the leading '>' or '@'.
    std::string_view bases;      ///< On one line, in the file's own case.
    std::string_view qualities;  ///< Phred+33, or empty.

    /// The header's first word.
    std::string_view name() const;
    /// Spells the record as unwrapped FASTA or FASTQ. Missing qualities become '!'.
    void append_to(std::string& text, bool as_fastq) const;
    /// The same, into the spelled_size() bytes at `place`.
    void spell(char* place, bool as_fastq) const;
    std::size_t spelled_size(bool as_fastq) const;
};

/// About a megabyte of whole records, and the text that they point into.
struct RecordBatch {
    std::vector<SequenceRecord> records;
    std::vector<char> text;
    std::string path;
    std::uint64_t first = 0;  ///< The number of the file's records that came before these.

    /// Adds a record's bases to `packed`. Throws InputError if they hold a character that no sequence can.
    BaseTally pack(std::size_t record, PackedBatch& packed) const;
};

/// Reads FASTA or FASTQ (plain, gzip or bgzip; wrapped or not), or the primary records of SAM, BAM or unaligned CRAM.
/// A truncated or malformed file is an InputError that names the file and the record.
/// Use next() as the first phase of ordered_pipeline(). In a plain or a large gzip file, in bgzip and in BAM, it works
/// on all threads.
class SequenceReader {
public:
    explicit SequenceReader(const std::string& path);
    explicit SequenceReader(InputFile file);
    ~SequenceReader();

    /// False, with an empty batch, at the end of the file.
    bool next(RecordBatch& batch);

    /// See InputFile::position().
    std::uint64_t position() const;

    class Format;

private:
    friend class SequenceSections;
    explicit SequenceReader(std::unique_ptr<Format> format);

    std::unique_ptr<Format> format_;
    std::uint64_t records_ = 0;
};

}  // namespace magloom
