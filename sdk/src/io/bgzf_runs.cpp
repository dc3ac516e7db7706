#include "bgzf_runs.hpp"

#include <htslib/bgzf.h>
#include <htslib/hts_endian.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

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
/// One program may write the pipes of both mates, and MatePipes lets it get only so far ahead with either.
constexpr std::size_t kMostRunsOfPipe = 8;

constexpr std::string_view kDamaged = "a compressed block is damaged or cut short";
constexpr std::string_view kUnmarked = "is cut short: the file has no end marker";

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

/// Empty if no whole block comes next.
std::span<std::uint8_t> BgzfRuns::read_block(std::uint8_t* room) {
    if (!read_fault_.empty()) return {};
    const ssize_t count = hpeek(file_, room, kBlockHeader);
    if (count < 0) refuse_reading(path_);
    if (count != kBlockHeader || std::memcmp(room, "\x1f\x8b\x08\x04", 4) != 0 ||
        std::memcmp(room + 10, "\x06\0BC\x02\0", 6) != 0) {
        if (!at_end_marker_ && htell(file_) > 0) read_fault_ = count == 0 ? kUnmarked : kDamaged;
        return {};
    }
    const std::span block(room, le_to_u16(room + 16) + 1);
    if (block.size() < kBlockHeader + kBlockTrailer || hread(file_, room, block.size()) != std::ssize(block) ||
        inflated_size(block) > BGZF_MAX_BLOCK_SIZE) {
        read_fault_ = kDamaged;
        return {};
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

bool BgzfRuns::inflate(Job& job) {
    if (job.blocks.empty()) return true;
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
            return false;
        }
        out += size;
    }
    return true;
}

std::size_t BgzfRuns::take(std::size_t most, const std::function<void(Run&)>& first, Phase::Order order,
                           const std::function<void(Run&)>& second) {
    std::size_t started = 0;
    const auto read_next = [&](std::size_t slot) {
        // After its end marker, a writer may leave a pipe open and silent.
        if (started == most || (started > 0 && at_end_marker_) || has_met_damage_ || !read(jobs_[slot])) return false;
        ++started;
        return true;
    };
    std::size_t given = 0;
    const auto give_first = [&](std::size_t slot) {
        Job& job = jobs_[slot];
        if (!job.is_sound || has_met_damage_) {
            job.is_sound = false;
            has_met_damage_ = true;
            return;
        }
        job.run.number = given++;
        job.run.slot = slot;
        first(job.run);
    };
    const auto give_second = [&](std::size_t slot) {
        if (jobs_[slot].is_sound) second(jobs_[slot].run);
    };
    run_phases(slots(), read_next,
               {{Phase::Order::any, [&](std::size_t slot) { jobs_[slot].is_sound = inflate(jobs_[slot]); }},
                {Phase::Order::produced, give_first},
                {order, give_second}});
    return given;
}

std::string_view BgzfRuns::fault() const { return has_met_damage_ ? kDamaged : read_fault_; }

}  // namespace magloom
