#include "bam_stream.hpp"

#include <htslib/hfile.h>
#include <htslib/hts_endian.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/parallel.hpp"

// The layouts are those of sections 4.1 and 4.2 of the SAM specification.
namespace magloom {
namespace {

using Bytes = std::span<std::uint8_t>;

constexpr std::size_t kBlockHeader = 18;
constexpr std::size_t kBlockTrailer = 8;  // A checksum, then the inflated size.
constexpr std::size_t kRecordHeader = 36;
/// Small enough to stay in a core's own cache from inflating to parsing.
constexpr std::size_t kRunBytes = 8 * BGZF_MAX_BLOCK_SIZE;

/// Consecutive blocks of the file.
struct BlockRun {
    std::vector<std::uint8_t> stored;
    std::vector<std::uint8_t> inflated;
    std::vector<Bytes> blocks;
    std::size_t inflated_size = 0;
    std::vector<Bytes> records;        ///< Those that end in this run.
    std::vector<std::uint8_t> joined;  ///< Holds the first of them, if it began in an earlier run.
    std::shared_ptr<libdeflate_decompressor> inflater{libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
};

std::size_t inflated_size(Bytes block) { return le_to_u32(block.last(4).data()); }

[[noreturn]] void refuse_block(const std::string& path) {
    throw InputError("{}: a compressed block is damaged or cut short", path);
}

/// The next block, read into `room`. Empty at the end of the file.
Bytes read_block(hFILE* file, const std::string& path, std::uint8_t* room) {
    const ssize_t count = hread(file, room, kBlockHeader);
    if (count < 0) refuse_reading(path);
    if (count == 0) return {};
    const bool known = count == kBlockHeader && std::memcmp(room, "\x1f\x8b\x08\x04", 4) == 0 &&
                       std::memcmp(room + 10, "\x06\0BC\x02\0", 6) == 0;
    const Bytes block(room, known ? le_to_u16(room + 16) + 1 : 0);
    if (block.size() < kBlockHeader + kBlockTrailer) refuse_block(path);
    const auto rest = static_cast<ssize_t>(block.size() - kBlockHeader);
    if (hread(file, room + kBlockHeader, rest) != rest || inflated_size(block) > BGZF_MAX_BLOCK_SIZE) {
        refuse_block(path);
    }
    return block;
}

void inflate(BlockRun& run, const std::string& path) {
    if (!run.inflater) throw std::bad_alloc();
    run.inflated.resize(kRunBytes);
    std::uint8_t* out = run.inflated.data();
    for (const Bytes block : run.blocks) {
        const std::size_t size = inflated_size(block);
        const Bytes data = block.subspan(kBlockHeader, block.size() - kBlockHeader - kBlockTrailer);
        if (libdeflate_deflate_decompress(run.inflater.get(), data.data(), data.size(), out, size, nullptr) != 0 ||
            libdeflate_crc32(0, out, size) != le_to_u32(block.last(kBlockTrailer).data())) {
            refuse_block(path);
        }
        out += size;
    }
}

/// A view of a record that is longer than its header.
bam1_t view_of(Bytes bytes) {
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

/// Cuts inflated bytes into records, which may straddle any number of runs, and checks that their parts fit.
class RecordCutter {
public:
    RecordCutter(const std::string& path, int reference_count) : path_(path), reference_count_(reference_count) {}

    void cut(BlockRun& run) {
        run.records.clear();
        for (Bytes bytes = Bytes(run.inflated).first(run.inflated_size); !bytes.empty();) {
            const std::size_t size = record_size(bytes);
            if (partial_.empty() && size <= bytes.size()) {
                run.records.push_back(checked(bytes.first(size)));
                bytes = bytes.subspan(size);
                continue;
            }
            const Bytes more = bytes.first(std::min(bytes.size(), record_size(partial_) - partial_.size()));
            partial_.append_range(more);
            bytes = bytes.subspan(more.size());
            if (partial_.size() == record_size(partial_)) {
                run.records.push_back(checked(partial_));
                run.joined.swap(partial_);
                partial_.clear();
            }
        }
    }

    void finish() const {
        if (!partial_.empty()) refuse();
    }

private:
    /// The least size of a record that starts with these bytes.
    static std::size_t record_size(Bytes start) {
        return start.size() < 4 ? 4 : std::size_t{le_to_u32(start.data())} + 4;
    }

    Bytes checked(Bytes bytes) {
        if (bytes.size() <= kRecordHeader || bytes.size() > INT32_MAX) refuse();
        const bam1_t record = view_of(bytes);
        const bam1_core_t& core = record.core;
        const std::int64_t bases = core.l_qseq;
        if (core.l_qname == 0 || bases < 0 || std::max(core.tid, core.mtid) >= reference_count_ ||
            core.l_qname + 4 * core.n_cigar + (bases + 1) / 2 + bases > record.l_data) {
            refuse();
        }
        ++records_;
        return bytes;
    }

    [[noreturn]] void refuse() const {
        throw InputError("{}, record {}: is damaged or cut short", path_, records_ + 1);
    }

    const std::string& path_;
    int reference_count_;
    std::vector<std::uint8_t> partial_;
    std::uint64_t records_ = 0;
};

}  // namespace

void stream_bam(BGZF& file, const std::string& path, int reference_count, Phase::Order order,
                const std::function<void(const bam1_t&)>& visit) {
    std::vector<BlockRun> runs(2 * worker_count());
    RecordCutter cutter(path, reference_count);
    const auto cut = [&](std::size_t slot) { cutter.cut(runs[slot]); };
    const auto show = [&](std::size_t slot) {
        for (const Bytes record : runs[slot].records) visit(view_of(record));
    };

    // The header's last block may hold records too.
    const Bytes header_block(static_cast<std::uint8_t*>(file.uncompressed_block), file.block_length);
    runs[0].inflated.assign(header_block.begin() + file.block_offset, header_block.end());
    runs[0].inflated_size = runs[0].inflated.size();
    cut(0);
    show(0);

    bool at_end_marker = false;
    const auto read_run = [&](std::size_t slot) {
        BlockRun& run = runs[slot];
        run.stored.resize(kRunBytes);
        run.blocks.clear();
        run.inflated_size = 0;
        for (std::size_t used = 0; std::max(used, run.inflated_size) + BGZF_MAX_BLOCK_SIZE <= kRunBytes;) {
            const Bytes block = read_block(file.fp, path, run.stored.data() + used);
            if (block.empty()) break;
            run.blocks.push_back(block);
            run.inflated_size += inflated_size(block);
            used += block.size();
            at_end_marker = inflated_size(block) == 0;
        }
        return !run.blocks.empty();
    };
    run_phases(runs.size(), read_run,
               {{Phase::Order::any, [&](std::size_t slot) { inflate(runs[slot], path); }},
                {Phase::Order::produced, cut},
                {order, show}});
    if (!at_end_marker) throw InputError("{}: is cut short: it has no end marker", path);
    cutter.finish();
}

}  // namespace magloom
