#include "magloom/io/alignment_file.hpp"

#include <htslib/cram.h>
#include <htslib/sam.h>
#include <htslib/thread_pool.h>
#include <sys/resource.h>

#include <cstdlib>

#include "bam_stream.hpp"
#include "input_state.hpp"
#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"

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

/// The file, decoding on a pool that outlives it. hts_set_threads() would crash if the pool cannot start.
std::shared_ptr<htsFile> with_decoders(std::shared_ptr<htsFile> file, unsigned threads) {
    htsThreadPool pool{hts_tpool_init(static_cast<int>(threads)), 0};
    if (!pool.pool) throw std::bad_alloc();
    hts_set_thread_pool(file.get(), &pool);
    return {file.get(), [file, pool](htsFile*) mutable {
                file.reset();
                hts_tpool_destroy(pool.pool);
            }};
}

/// htslib reports an allocation that failed on one of its threads as it does damage.
std::string_view memory_caveat() {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur == RLIM_INFINITY ? "" : ", unless the run is out of memory under ulimit -v";
}

Alignment describe(const bam1_t& record, const std::string& path) {
    const bam1_core_t& core = record.core;
    Alignment alignment{.name = {bam_get_qname(&record), static_cast<std::size_t>(core.l_qname - core.l_extranul - 1)},
                        .flags = core.flag,
                        .quality = core.qual,
                        .reference = core.tid,
                        .mate_reference = core.mtid,
                        .position = core.pos,
                        .mate_position = core.mpos,
                        .edit_distance = {},
                        .cigar_size = core.n_cigar,
                        .cigar_bytes = record.data + core.l_qname};
    if (const std::uint8_t* tag = bam_aux_get(&record, "NM")) alignment.edit_distance = bam_aux2i(tag);
    // BAM keeps a CIGAR of more than 65535 operations in a tag, and a stand-in of two in its place.
    if (core.n_cigar == 2 && bam_cigar_op(alignment.cigar(1)) == BAM_CREF_SKIP) {
        const std::uint8_t* const tag = bam_aux_get(&record, "CG");
        if (tag && tag[0] == 'B' && tag[1] == 'I') {
            alignment.cigar_size = bam_auxB_len(tag);
            alignment.cigar_bytes = tag + 2 + sizeof(std::uint32_t);
            // htslib checks the array's size in 32 bits, which a huge count wraps.
            if (std::int64_t{alignment.cigar_size} * 4 > record.data + record.l_data - alignment.cigar_bytes) {
                throw InputError("{}: the CG tag of read {} is damaged", path, excerpt(alignment.name));
            }
        }
    }
    return alignment;
}

}  // namespace

AlignmentFile::AlignmentFile(InputFile file, unsigned threads) : file_(std::move(file)), threads_(threads) {
    InputFile::State& state = *file_.state_;
    if (!file_.holds_alignments()) throw InputError("{}: is not SAM, BAM or CRAM", state.path);
    htsFile* const opened = hts_hopen(state.raw.get(), state.path.c_str(), "r");
    if (!opened) throw InputError("{}: the header is damaged or cut short{}", state.path, memory_caveat());
    static_cast<void>(state.raw.release());
    handle_.reset(opened, hts_close);
    if (opened->is_cram) forget_reference_addresses(opened->fp.cram);
    if (hts_check_EOF(opened) == 0) throw InputError("{}: is cut short: it has no end marker", state.path);
    header_.reset(sam_hdr_read(opened), sam_hdr_destroy);
    if (!header_) throw InputError("{}: the header is damaged or cut short{}", state.path, memory_caveat());
}

std::size_t AlignmentFile::reference_count() const { return sam_hdr_nref(header_.get()); }

std::string_view AlignmentFile::reference_name(std::size_t reference) const {
    return sam_hdr_tid2name(header_.get(), static_cast<int>(reference));
}

std::uint64_t AlignmentFile::reference_length(std::size_t reference) const {
    return sam_hdr_tid2len(header_.get(), static_cast<int>(reference));
}

bool AlignmentFile::is_cram() const { return handle_->is_cram; }

void AlignmentFile::use_reference(const std::string& fasta) {
    if (hts_set_fai_filename(handle_.get(), fasta.c_str()) != 0) {
        throw InputError("{}: cannot take {} as its reference", file_.path(), fasta);
    }
    has_reference_ = true;
}

bool AlignmentFile::next(bam1_t& record) {
    if (records_ == 0 && threads_ > 1) handle_ = with_decoders(handle_, threads_);
    const int status = sam_read1(handle_.get(), header_.get(), &record);
    ++records_;
    if (status >= 0) return true;
    if (status < -1 || (handle_->is_bgzf && handle_->fp.bgzf->errcode != 0)) {
        const char* const other_cause = has_reference_ ? ", or was made against sequences that the contigs file lacks"
                                                       : ", or needs a reference that was not given";
        throw InputError("{}, record {}: is damaged or cut short{}{}", file_.path(), records_,
                         is_cram() ? other_cause : "", memory_caveat());
    }
    // A pipe's end marker cannot be checked in advance.
    constexpr int kCramEndedWithoutMarker = 2;
    if (handle_->is_cram ? cram_eof(handle_->fp.cram) == kCramEndedWithoutMarker
                         : handle_->format.compression == bgzf && handle_->fp.bgzf->no_eof_block) {
        throw InputError("{}, record {}: is cut short: the file has no end marker", file_.path(), records_);
    }
    return false;
}

void AlignmentFile::for_each(const std::function<void(const Alignment&)>& visit) { visit_all(true, visit); }

void AlignmentFile::for_each_in_parallel(const std::function<void(const Alignment&)>& visit) {
    visit_all(false, visit);
}

std::unique_ptr<BamStream> AlignmentFile::stream_bam() {
    if (handle_->format.format != bam || handle_->format.compression != bgzf) return nullptr;
    return std::make_unique<BamStream>(*handle_->fp.bgzf, file_.path(), sam_hdr_nref(header_.get()));
}

void AlignmentFile::visit_all(bool in_order, const std::function<void(const Alignment&)>& visit) {
    if (const auto stream = stream_bam()) {
        const auto show = [&](std::size_t, std::span<const BamStream::Bytes> records) {
            for (const auto record : records) visit(describe(BamStream::view_of(record), file_.path()));
        };
        while (stream->take(SIZE_MAX, in_order ? Phase::Order::produced : Phase::Order::any, show) > 0) continue;
        return;
    }
    if (is_cram()) {
        // Qualities are most of a CRAM. The bases are needed to restore the NM tag.
        hts_set_opt(handle_.get(), CRAM_OPT_REQUIRED_FIELDS,
                    SAM_QNAME | SAM_FLAG | SAM_RNAME | SAM_POS | SAM_MAPQ | SAM_CIGAR | SAM_RNEXT | SAM_PNEXT |
                        SAM_SEQ | SAM_AUX);
    }
    const std::shared_ptr<bam1_t> record(bam_init1(), bam_destroy1);
    while (next(*record)) visit(describe(*record, file_.path()));
}

}  // namespace magloom
