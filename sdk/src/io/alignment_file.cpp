#include "magloom/io/alignment_file.hpp"

#include <htslib/cram.h>
#include <htslib/sam.h>

#include <cstdlib>

#include "input_state.hpp"
#include "magloom/error.hpp"

namespace magloom {
namespace {

// htslib looks for a CRAM's reference at REF_PATH, which defaults to a public server. Setting it when this library
// loads comes before any thread exists and any file is open.
[[maybe_unused]] const int kNoReferenceLookUp = setenv("REF_PATH", "/dev/null", 1);

/// After REF_PATH, htslib would open the address in each reference's UR tag.
void forget_reference_addresses(cram_fd* cram) {
    sam_hdr_t* header = cram_fd_get_header(cram);
    for (int target = 0; target < sam_hdr_nref(header); ++target) {
        sam_hdr_remove_tag_id(header, "SQ", "SN", sam_hdr_tid2name(header, target), "UR");
    }
}

}  // namespace

AlignmentFile::AlignmentFile(InputFile file, unsigned threads) : file_(std::move(file)) {
    InputFile::State& state = *file_.state_;
    if (!file_.holds_alignments()) throw InputError("{}: is not SAM, BAM or CRAM", state.path);
    htsFile* const opened = hts_hopen(state.raw.get(), state.path.c_str(), "r");
    if (!opened) throw InputError("{}: the header is damaged or cut short", state.path);
    static_cast<void>(state.raw.release());
    handle_.reset(opened, hts_close);
    if (opened->is_cram) forget_reference_addresses(opened->fp.cram);
    if (hts_check_EOF(opened) == 0) throw InputError("{}: is cut short: it has no end marker", state.path);
    if (threads > 1) hts_set_threads(opened, static_cast<int>(threads));
    header_.reset(sam_hdr_read(opened), sam_hdr_destroy);
    if (!header_) throw InputError("{}: the header is damaged or cut short", state.path);
}

bool AlignmentFile::next(bam1_t& record) {
    const int status = sam_read1(handle(), header(), &record);
    ++records_;
    if (status >= 0) return true;
    if (status < -1 || (handle_->is_bgzf && handle_->fp.bgzf->errcode != 0)) {
        throw InputError("{}, record {}: is damaged or cut short{}", file_.path(), records_,
                         handle_->is_cram ? ", or needs a reference that was not given" : "");
    }
    // A pipe's end marker cannot be checked in advance.
    constexpr int kCramEndedWithoutMarker = 2;
    if (handle_->is_cram ? cram_eof(handle_->fp.cram) == kCramEndedWithoutMarker
                         : handle_->format.compression == bgzf && handle_->fp.bgzf->no_eof_block) {
        throw InputError("{}, record {}: is cut short: the file has no end marker", file_.path(), records_);
    }
    return false;
}

}  // namespace magloom
