#include "bam_stream.hpp"

#include <htslib/hts_endian.h>

#include <algorithm>
#include <utility>

#include "magloom/error.hpp"

// The layout is that of section 4.2 of the SAM specification.
namespace magloom {
namespace {

constexpr std::size_t kRecordHeader = 36;

/// The least size of a record that starts with these bytes.
std::size_t record_size(BamStream::Bytes start) {
    return start.size() < 4 ? 4 : std::size_t{le_to_u32(start.data())} + 4;
}

/// The header's last block may hold records too.
BamStream::Bytes rest_of_block(const BGZF& file) {
    const BamStream::Bytes block(static_cast<std::uint8_t*>(file.uncompressed_block), file.block_length);
    return block.subspan(file.block_offset);
}

}  // namespace

BamStream::BamStream(BGZF& file, std::string path, int reference_count)
    : file_(file.fp),
      path_(std::move(path)),
      reference_count_(reference_count),
      runs_(file_, path_, rest_of_block(file)),
      slots_(runs_.slots()) {}

bam1_t BamStream::view_of(Bytes bytes) {
    bam1_t record{};
    bam1_core_t& core = record.core;
    core.tid = le_to_i32(&bytes[4]);
    core.pos = le_to_i32(&bytes[8]);
    core.l_qname = bytes[12];
    core.qual = bytes[13];
    core.n_cigar = le_to_u16(&bytes[16]);
    core.flag = le_to_u16(&bytes[18]);
    core.l_qseq = le_to_i32(&bytes[20]);
    core.mtid = le_to_i32(&bytes[24]);
    core.mpos = le_to_i32(&bytes[28]);
    record.data = &bytes[kRecordHeader];
    record.l_data = static_cast<int>(bytes.size() - kRecordHeader);
    return record;
}

void BamStream::cut(Bytes bytes, RunRecords& run) {
    run.records.clear();
    while (!bytes.empty()) {
        const std::size_t size = record_size(bytes);
        if (partial_.empty() && size <= bytes.size()) {
            run.records.push_back(checked(bytes.first(size)));
            bytes = bytes.subspan(size);
            continue;
        }
        const Bytes more = bytes.first(std::min(bytes.size(), record_size(partial_) - partial_.size()));
        partial_.append_range(more);
        bytes = bytes.subspan(more.size());
        if (record_size(partial_) > INT32_MAX) refuse();
        if (partial_.size() == record_size(partial_)) {
            run.records.push_back(checked(partial_));
            run.joined.swap(partial_);
            partial_.clear();
        }
    }
}

/// The record's parts must fit into it.
BamStream::Bytes BamStream::checked(Bytes bytes) {
    if (bytes.size() <= kRecordHeader) refuse();
    const bam1_t record = view_of(bytes);
    const bam1_core_t& core = record.core;
    const std::int64_t bases = core.l_qseq;
    if (core.l_qname == 0 || bases < 0 || std::min(core.tid, core.mtid) < -1 ||
        std::max(core.tid, core.mtid) >= reference_count_ ||
        core.l_qname + 4 * core.n_cigar + (bases + 1) / 2 + bases > record.l_data) {
        refuse();
    }
    ++records_;
    return bytes;
}

void BamStream::refuse(std::string_view cause) const {
    throw InputError("{}, record {}: {}", path_, records_ + 1, cause);
}

std::size_t BamStream::take(std::size_t most, Phase::Order order, const Visit& visit) {
    const std::size_t count = runs_.take(
        most, [&](BgzfRuns::Run& run) { cut(run.text, slots_[run.slot]); }, order,
        [&](const BgzfRuns::Run& run) { visit(run.number, slots_[run.slot].records); });
    if (count > 0) return count;
    if (!runs_.fault().empty()) refuse(runs_.fault());
    if (!partial_.empty() || hgetc(file_) != EOF) refuse();
    return 0;
}

}  // namespace magloom
