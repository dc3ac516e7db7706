#include "bgzf_runs.hpp"

#include <htslib/bgzf.h>
#include <htslib/hts_endian.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/parallel.hpp"

// The layout is that of section 4.1 of the SAM specification.
namespace magloom {
namespace {

constexpr std::size_t kBlockHeader = 18;
constexpr std::size_t kBlockTrailer = 8;  // A checksum, then the inflated size.
/// Small enough to stay in a core's own cache from inflating to parsing.
constexpr std::size_t kRunBytes = 8 * BGZF_MAX_BLOCK_SIZE;
/// Threads meet at the end of a round, and a longer one leaves the cache.
constexpr std::size_t kRunsPerThread = 6;
/// One program may write two pipes in step, and cannot get far ahead with either.
constexpr std::size_t kMostRunsOfPipe = 32;

ThreadShare::Total open_bgzf_files = 0;

std::size_t inflated_size(std::span<const std::uint8_t> block) { return le_to_u32(block.last(4).data()); }

}  // namespace

BgzfRuns::BgzfRuns(hFILE* file, std::string path, std::span<const std::uint8_t> lead)
    : file_(file),
      path_(std::move(path)),
      lead_(std::from_range, lead),
      most_in_round_(is_stream(path_) ? kMostRunsOfPipe : SIZE_MAX),
      jobs_(2 * worker_count()),
      share_(open_bgzf_files) {}

std::size_t BgzfRuns::round_size() const {
    return std::min(most_in_round_, kRunsPerThread * std::max<std::size_t>(1, share_.of(worker_count())));
}

void BgzfRuns::refuse_block() const { throw InputError("{}: a compressed block is damaged or cut short", path_); }

/// Empty if no block comes next.
std::span<std::uint8_t> BgzfRuns::read_block(std::uint8_t* room) {
    const ssize_t count = hpeek(file_, room, kBlockHeader);
    if (count < 0) refuse_reading(path_);
    if (count == 0 && !at_end_marker_) throw InputError("{}: is cut short: it has no end marker", path_);
    if (count != kBlockHeader || std::memcmp(room, "\x1f\x8b\x08\x04", 4) != 0 ||
        std::memcmp(room + 10, "\x06\0BC\x02\0", 6) != 0) {
        // Zeros may pad gzip, but here they would hide that the rest was never written.
        if (!at_end_marker_ && room[0] == 0) refuse_block();
        return {};
    }
    const std::span block(room, le_to_u16(room + 16) + 1);
    if (block.size() < kBlockHeader + kBlockTrailer || hread(file_, room, block.size()) != std::ssize(block) ||
        inflated_size(block) > BGZF_MAX_BLOCK_SIZE) {
        refuse_block();
    }
    at_end_marker_ = inflated_size(block) == 0;
    return block;
}

bool BgzfRuns::read(Job& job) {
    job.blocks.clear();
    if (!lead_.empty()) {
        job.run.text = std::exchange(lead_, {});
        return true;
    }
    job.stored.resize(kRunBytes);
    job.text_size = 0;
    for (std::size_t used = 0; std::max(used, job.text_size) + BGZF_MAX_BLOCK_SIZE <= kRunBytes;) {
        const auto block = read_block(job.stored.data() + used);
        if (block.empty()) break;
        job.blocks.push_back(block);
        job.text_size += inflated_size(block);
        used += block.size();
        if (at_end_marker_) break;
    }
    return !job.blocks.empty();
}

void BgzfRuns::inflate(Job& job) const {
    if (job.blocks.empty()) return;
    if (!job.inflater) job.inflater.reset(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!job.inflater) throw std::bad_alloc();
    job.run.text.reserve(kRunBytes);
    job.run.text.resize(job.text_size);
    std::uint8_t* out = job.run.text.data();
    for (const auto block : job.blocks) {
        const std::size_t size = inflated_size(block);
        const auto data = block.subspan(kBlockHeader, block.size() - kBlockHeader - kBlockTrailer);
        if (libdeflate_deflate_decompress(job.inflater.get(), data.data(), data.size(), out, size, nullptr) != 0 ||
            libdeflate_crc32(0, out, size) != le_to_u32(block.last(kBlockTrailer).data())) {
            refuse_block();
        }
        out += size;
    }
}

std::size_t BgzfRuns::take(std::size_t most, const std::function<void(Run&)>& first, Phase::Order order,
                           const std::function<void(Run&)>& second) {
    std::size_t count = 0;
    const auto read_next = [&](std::size_t slot) {
        // After its end marker, a writer may leave a pipe open and silent.
        if (count == most || (count > 0 && at_end_marker_) || !read(jobs_[slot])) return false;
        jobs_[slot].run.number = count++;
        jobs_[slot].run.slot = slot;
        return true;
    };
    run_phases(slots(), read_next,
               {{Phase::Order::any, [&](std::size_t slot) { inflate(jobs_[slot]); }},
                {Phase::Order::produced, [&](std::size_t slot) { first(jobs_[slot].run); }},
                {order, [&](std::size_t slot) { second(jobs_[slot].run); }}});
    return count;
}

void BgzfRuns::require_end() const {
    if (hgetc(file_) != EOF) refuse_block();
}

}  // namespace magloom
