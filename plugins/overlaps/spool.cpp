#include "spool.hpp"

#include <algorithm>

namespace magloom::overlaps {

Spool::Spool(std::size_t bucket_count, std::uint64_t resident_bytes, const std::string& scratch_directory)
    : buckets_(bucket_count), room_(static_cast<std::int64_t>(resident_bytes)), scratch_(scratch_directory) {}

void Spool::append(std::size_t bucket, std::span<const std::uint64_t> records) {
    Bucket& target = buckets_[bucket];
    const std::scoped_lock lock(target.mutex);
    auto& page = target.open_page;
    while (!records.empty()) {
        page.reserve(kPageRecords);
        const auto fitting = records.first(std::min(records.size(), kPageRecords - page.size()));
        page.insert(page.end(), fitting.begin(), fitting.end());
        records = records.subspan(fitting.size());
        if (page.size() < kPageRecords) return;
        if ((room_ -= kPageBytes) >= 0) {
            target.resident_pages.emplace_back().swap(page);
        } else {
            target.spilled_pages.push_back(scratch_.append(page.data(), kPageBytes));
            page.clear();
        }
    }
}

std::span<std::uint64_t> Spool::take(std::size_t bucket, std::vector<std::uint64_t>& buffer) {
    Bucket& source = buckets_[bucket];
    const auto open_page = std::move(source.open_page);
    const auto resident_pages = std::move(source.resident_pages);
    const auto spilled_pages = std::move(source.spilled_pages);
    const std::size_t size = (resident_pages.size() + spilled_pages.size()) * kPageRecords + open_page.size();
    if (buffer.size() < size) buffer.resize(size);

    std::uint64_t* next = std::copy(open_page.begin(), open_page.end(), buffer.data());
    for (const auto& page : resident_pages) next = std::copy(page.begin(), page.end(), next);
    for (const std::uint64_t offset : spilled_pages) {
        scratch_.read(offset, next, kPageBytes);
        next += kPageRecords;
    }
    return {buffer.data(), size};
}

Spool::Writer::Writer(Spool& spool)
    : spool_(&spool), records_(spool.bucket_count() * kStride), held_(spool.bucket_count()) {}

void Spool::Writer::flush(std::size_t bucket) {
    spool_->append(bucket, std::span(records_).subspan(bucket * kStride, held_[bucket]));
    held_[bucket] = 0;
}

void Spool::Writer::flush() {
    for (std::size_t bucket = 0; bucket < held_.size(); ++bucket) flush(bucket);
}

}  // namespace magloom::overlaps
