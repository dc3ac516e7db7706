#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "magloom/io/input_file.hpp"

struct bam1_t;
struct htsFile;
struct sam_hdr_t;

namespace magloom {

/// SAM, BAM or CRAM through htslib, with a fault or a missing end marker turned into an InputError.
/// A CRAM's reference is never looked for on the network or at a path in its header: set it through handle().
class AlignmentFile {
public:
    /// Takes over a file of which nothing was read. htslib decodes it on `threads` threads of its own.
    AlignmentFile(InputFile file, unsigned threads);

    /// False at the end of the file.
    bool next(bam1_t& record);

    htsFile* handle() const { return handle_.get(); }
    sam_hdr_t* header() const { return header_.get(); }
    const InputFile& file() const { return file_; }

private:
    InputFile file_;
    std::shared_ptr<htsFile> handle_;
    std::shared_ptr<sam_hdr_t> header_;
    std::uint64_t records_ = 0;
};

}  // namespace magloom
