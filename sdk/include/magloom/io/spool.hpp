#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "magloom/io/scratch_file.hpp"
#include "magloom/parallel.hpp"

namespace magloom {

/// Where a spool keeps its records.
struct SpoolRoom {
    std::string scratch_directory;
    /// Full pages stay in memory up to this size. The buckets' open pages take at most about as much again.
    std::uint64_t resident_bytes = std::uint64_t{16} << 20;
    /// The system lets one thread at a time write to a file, so many Writers need several.
    std::size_t file_count = 1;
};

/// Deals any number of records into buckets in bounded memory, so that input in any order can be worked on in parts.
/// First fill it, then read it: any threads may read at once, and get a bucket's records in no particular order.
template <class Record>
class Spool {
    static_assert(std::is_trivially_copyable_v<Record>);

public:
    Spool(std::size_t bucket_count, const SpoolRoom& room)
        : buckets_(bucket_count),
          page_records_(std::clamp<std::size_t>(room.resident_bytes / std::max<std::size_t>(bucket_count, 1),
                                                kLeastPageBytes, kMostPageBytes) /
                        sizeof(Record)),
          room_(static_cast<std::int64_t>(room.resident_bytes)),
          directory_(room.scratch_directory),
          files_(room.file_count) {}

    std::size_t bucket_count() const { return buckets_.size(); }
    /// The number of records in a bucket.
    std::size_t size_of(std::size_t bucket) const {
        const Bucket& source = buckets_[bucket];
        return (source.resident_pages.size() + source.spilled_pages.size()) * page_records_ + source.open_page.size();
    }

    /// For one thread at a time. Several threads need Writers instead.
    void add(std::size_t bucket, const Record& record) {
        std::vector<Record>& page = open_page(bucket);
        page.push_back(record);
        if (page.size() == page_records_) close_page(bucket);
    }

    /// One thread's way in. It gathers a kilobyte for each bucket, so that the bucket's lock is seldom taken.
    class Writer {
    public:
        explicit Writer(Spool& spool)
            : spool_(&spool), records_(spool.bucket_count() * kStride), held_(spool.bucket_count()) {}

        void add(std::size_t bucket, Record record) {
            const std::size_t held = held_[bucket]++;
            records_[bucket * kStride + held] = record;
            if (held + 1 == kGathered) flush(bucket);
        }
        void flush() {
            for (std::size_t bucket = 0; bucket < held_.size(); ++bucket) flush(bucket);
        }

    private:
        static constexpr std::size_t kGathered = 1024 / sizeof(Record);
        /// An odd number of cache lines, or all buckets would compete for a few sets of the cache.
        static constexpr std::size_t kStride = (1024 + 64) / sizeof(Record);

        [[gnu::noinline]] void flush(std::size_t bucket) {
            spool_->append(bucket, std::span(records_).subspan(bucket * kStride, std::exchange(held_[bucket], 0)));
        }

        Spool* spool_;
        std::vector<Record> records_;
        std::vector<std::uint32_t> held_;
    };

    /// A Writer for each thread that asks for one.
    class Writers {
    public:
        explicit Writers(Spool& spool) : spool_(&spool) {}

        Writer& local() {
            std::optional<Writer>& writer = writers_.local();
            return writer ? *writer : writer.emplace(*spool_);
        }
        /// Call it after the last add().
        void flush() {
            std::vector<Writer*> used;
            writers_.for_each([&](std::optional<Writer>& writer) {
                if (writer) used.push_back(&*writer);
            });
            parallel_for(used.size(), [&](std::size_t index) { used[index]->flush(); });
        }

    private:
        Spool* spool_;
        PerWorker<std::optional<Writer>> writers_;
    };

    /// Calls visit(records) for a few kilobytes of the bucket at a time.
    template <class Visit>
    void for_each_page(std::size_t bucket, Visit visit) const {
        const Bucket& source = buckets_[bucket];
        if (!source.open_page.empty()) visit(std::span<const Record>(source.open_page));
        for (const auto& page : source.resident_pages) visit(std::span<const Record>(page));
        std::vector<Record> page(source.spilled_pages.empty() ? 0 : page_records_);
        for (const std::uint64_t offset : source.spilled_pages) {
            files_[file_index(bucket)].read(offset, page.data(), page_bytes());
            visit(std::span<const Record>(page));
        }
    }

    /// Copies the whole bucket into `buffer`, which only ever grows, and returns the part that holds the records.
    std::span<Record> read(std::size_t bucket, std::vector<Record>& buffer) const {
        const Bucket& source = buckets_[bucket];
        const std::size_t size = size_of(bucket);
        if (buffer.size() < size) buffer.resize(size);
        Record* next = std::copy(source.open_page.begin(), source.open_page.end(), buffer.data());
        for (const auto& page : source.resident_pages) next = std::copy(page.begin(), page.end(), next);
        for (const std::uint64_t offset : source.spilled_pages) {
            files_[file_index(bucket)].read(offset, next, page_bytes());
            next += page_records_;
        }
        return {buffer.data(), size};
    }

    /// Like read(), and empties the bucket. A file is closed with the last of its buckets, which are neighbours.
    std::span<Record> take(std::size_t bucket, std::vector<Record>& buffer) {
        const std::span<Record> records = read(bucket, buffer);
        const Pages taken = std::exchange<Pages>(buckets_[bucket], {});
        files_[file_index(bucket)].forget(taken.spilled_pages.size());
        return records;
    }

private:
    static constexpr std::size_t kLeastPageBytes = 1 << 9;
    static constexpr std::size_t kMostPageBytes = 1 << 15;
    static_assert(sizeof(Record) <= kLeastPageBytes);

    struct Pages {
        std::vector<Record> open_page;
        std::vector<std::vector<Record>> resident_pages;
        std::vector<std::uint64_t> spilled_pages;  ///< Offsets in the bucket's file.
    };
    struct Bucket : Pages {
        std::mutex mutex;
    };
    /// Open only while it holds pages.
    class PageFile {
    public:
        std::uint64_t append(const std::string& directory, const void* page, std::size_t size) {
            const std::scoped_lock lock(mutex_);
            if (!file_) file_ = std::make_unique<ScratchFile>(directory);
            ++page_count_;
            return file_->append(page, size);
        }
        void read(std::uint64_t offset, void* page, std::size_t size) const { file_->read(offset, page, size); }
        void forget(std::size_t pages) {
            if (pages > 0 && (page_count_ -= pages) == 0) file_.reset();
        }

    private:
        std::mutex mutex_;
        std::unique_ptr<ScratchFile> file_;
        std::atomic<std::size_t> page_count_ = 0;
    };

    std::size_t file_index(std::size_t bucket) const { return bucket * files_.size() / buckets_.size(); }
    std::size_t page_bytes() const { return page_records_ * sizeof(Record); }

    std::vector<Record>& open_page(std::size_t bucket) {
        buckets_[bucket].open_page.reserve(page_records_);
        return buckets_[bucket].open_page;
    }

    void append(std::size_t bucket, std::span<const Record> records) {
        const std::scoped_lock lock(buckets_[bucket].mutex);
        while (!records.empty()) {
            std::vector<Record>& page = open_page(bucket);
            const auto fitting = records.first(std::min(records.size(), page_records_ - page.size()));
            page.append_range(fitting);
            records = records.subspan(fitting.size());
            if (page.size() == page_records_) close_page(bucket);
        }
    }

    void close_page(std::size_t bucket) {
        Bucket& target = buckets_[bucket];
        if ((room_ -= static_cast<std::int64_t>(page_bytes())) >= 0) {
            target.resident_pages.emplace_back().swap(target.open_page);
        } else {
            target.spilled_pages.push_back(
                files_[file_index(bucket)].append(directory_, target.open_page.data(), page_bytes()));
            target.open_page.clear();
        }
    }

    std::vector<Bucket> buckets_;
    std::size_t page_records_;
    std::atomic<std::int64_t> room_;
    std::string directory_;
    std::vector<PageFile> files_;
};

}  // namespace magloom
