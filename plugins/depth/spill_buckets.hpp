#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "magloom/io/scratch_file.hpp"

namespace magloom::depth {

/// Where a collection goes once it outgrows its share of memory.
struct Room {
    std::string scratch_directory;
    std::size_t resident_bytes = std::size_t{16} << 20;
};

/// Sorts any number of values into buckets in bounded memory, so that input in any order can be worked on in parts.
template <class Value>
class SpillBuckets {
public:
    SpillBuckets(std::size_t bucket_count, Room room) : buckets_(bucket_count), room_(std::move(room)) {}

    std::size_t size() const { return buckets_.size(); }

    void add(std::size_t bucket, const Value& value) {
        buckets_[bucket].resident.push_back(value);
        resident_bytes_ += sizeof value;
        if (resident_bytes_ > room_.resident_bytes) spill();
    }

    /// Calls visit(values) for each part of a bucket, in the order added. Several threads may do so at once.
    template <class Visit>
    void for_each_part(std::size_t bucket, Visit visit) const {
        std::vector<Value> part;
        for (const Extent& extent : buckets_[bucket].spilled) {
            part.resize(extent.count);
            file_->read(extent.offset, part.data(), part.size() * sizeof(Value));
            visit(part);
        }
        if (!buckets_[bucket].resident.empty()) visit(buckets_[bucket].resident);
    }

private:
    struct Extent {
        std::uint64_t offset;
        std::size_t count;
    };
    struct Bucket {
        std::vector<Value> resident;
        std::vector<Extent> spilled;
    };

    void spill() {
        if (!file_) file_ = std::make_unique<ScratchFile>(room_.scratch_directory);
        for (Bucket& bucket : buckets_) {
            const std::vector<Value> values = std::move(bucket.resident);
            bucket.resident.clear();
            if (values.empty()) continue;
            bucket.spilled.push_back({file_->append(values.data(), values.size() * sizeof(Value)), values.size()});
        }
        resident_bytes_ = 0;
    }

    std::vector<Bucket> buckets_;
    Room room_;
    std::size_t resident_bytes_ = 0;
    std::unique_ptr<ScratchFile> file_;
};

}  // namespace magloom::depth
