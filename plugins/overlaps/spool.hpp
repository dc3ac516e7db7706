#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "magloom/io/scratch_file.hpp"

namespace magloom::overlaps {

/// Deals 64-bit records into buckets, and hands each bucket back whole, in no particular order.
/// What does not fit in its allowance of memory waits in a scratch file.
class Spool {
public:
    Spool(std::size_t bucket_count, std::uint64_t resident_bytes, const std::string& scratch_directory);

    /// One thread's way in. It gathers records, so that a bucket's lock is seldom taken.
    class Writer {
    public:
        explicit Writer(Spool& spool);
        void add(std::size_t bucket, std::uint64_t record) {
            const std::size_t held = held_[bucket]++;
            records_[bucket * kStride + held] = record;
            if (held + 1 == kGathered) flush(bucket);
        }
        /// Call it after the last add().
        void flush();

    private:
        static constexpr std::size_t kGathered = 128;
        /// An odd number of cache lines, or all buckets would compete for a few sets of the cache.
        static constexpr std::size_t kStride = kGathered + 8;
        void flush(std::size_t bucket);

        Spool* spool_;
        std::vector<std::uint64_t> records_;
        std::vector<std::uint32_t> held_;
    };

    std::size_t bucket_count() const { return buckets_.size(); }
    /// Empties the bucket into `buffer`, which only ever grows, and returns the part that holds the records.
    std::span<std::uint64_t> take(std::size_t bucket, std::vector<std::uint64_t>& buffer);

private:
    static constexpr std::size_t kPageRecords = 4096;
    static constexpr std::int64_t kPageBytes = kPageRecords * sizeof(std::uint64_t);

    struct Bucket {
        std::mutex mutex;
        std::vector<std::uint64_t> open_page;
        std::vector<std::vector<std::uint64_t>> resident_pages;
        std::vector<std::uint64_t> spilled_pages;  ///< Offsets in the scratch file.
    };
    void append(std::size_t bucket, std::span<const std::uint64_t> records);

    std::vector<Bucket> buckets_;
    std::atomic<std::int64_t> room_;
    ScratchFile scratch_;
};

}  // namespace magloom::overlaps
