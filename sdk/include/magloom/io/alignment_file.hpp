#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "magloom/io/input_file.hpp"

struct bam1_t;
struct htsFile;
struct sam_hdr_t;

namespace magloom {

class BamStream;

/// Where a read lies, in the terms of the SAM specification. It points into the file's buffer.
struct Alignment {
    std::string_view name;
    std::uint16_t flags;
    std::uint8_t quality;
    std::int32_t reference;  ///< Below reference_count(), or -1.
    std::int32_t mate_reference;
    std::int64_t position;  ///< Counted from 0.
    std::int64_t mate_position;
    std::optional<std::uint32_t> edit_distance;  ///< The NM tag.
    std::uint32_t cigar_size;
    const std::uint8_t* cigar_bytes;

    /// An operation as BAM codes it: the length times 16, plus the index of its letter in "MIDNSHP=X".
    std::uint32_t cigar(std::size_t index) const {
        std::uint32_t operation = 0;
        std::memcpy(&operation, cigar_bytes + index * sizeof operation, sizeof operation);
        return operation;
    }
};

/// SAM, BAM or CRAM through htslib, with a fault or a missing end marker turned into an InputError.
/// A CRAM's reference is never looked for on the network or at a path in its header.
class AlignmentFile {
public:
    /// Takes over a file of which nothing was read, and reads its header. next() decodes on `threads` of htslib's own.
    AlignmentFile(InputFile file, unsigned threads);

    std::size_t reference_count() const;
    std::string_view reference_name(std::size_t reference) const;
    std::uint64_t reference_length(std::size_t reference) const;

    bool is_cram() const;
    /// Gives a CRAM its reference: a plain FASTA file, beside which htslib writes an index unless there is one.
    void use_reference(const std::string& fasta);

    /// False at the end of the file.
    bool next(bam1_t& record);
    /// Instead of next(): visits every record in order, one at a time. BAM is inflated on the run's threads.
    void for_each(const std::function<void(const Alignment&)>& visit);
    /// The same in no particular order: the records of a BAM file are visited on many threads at once.
    void for_each_in_parallel(const std::function<void(const Alignment&)>& visit);

    const InputFile& file() const { return file_; }

private:
    friend class AlignmentFormat;
    /// Null for any other format.
    std::unique_ptr<BamStream> stream_bam();
    void visit_all(bool in_order, const std::function<void(const Alignment&)>& visit);

    InputFile file_;
    std::shared_ptr<htsFile> handle_;
    std::shared_ptr<sam_hdr_t> header_;
    unsigned threads_;
    bool has_reference_ = false;
    std::uint64_t records_ = 0;
};

}  // namespace magloom
