#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "magloom/artifact.hpp"
#include "magloom/packed_sequence.hpp"

namespace magloom {

/// The bases of all items, reads or contigs, in batches of about a megabase that can be replayed at memory speed.
/// Where a batch ends depends on how the input was saved and on the threads, so no result may depend on it.
class Reads {
public:
    static constexpr std::string_view type_id = "magloom.reads/1";

    /// Keeps everything in memory.
    Reads() = default;
    /// Keeps the first `resident_bytes` of packed bases in memory, and the rest in temporary files.
    Reads(const std::string& scratch_directory, std::uint64_t resident_bytes);
    static Reads from_strings(const std::vector<std::string>& sequences);

    /// Stores a copy of the batch as the next items.
    void append(const PackedBatch& batch);
    /// An empty object that shares this one's memory allowance and files. Another thread may fill it, to be appended.
    Reads new_part() const;
    void append(Reads part);

    std::size_t size() const { return size_; }
    /// Bases within stretches, which are the ones that k-mer loops see.
    std::uint64_t known_bases() const { return known_bases_; }
    std::size_t batch_count() const { return batches_.size(); }
    std::uint64_t known_bases(std::size_t batch) const { return batches_[batch].known_bases; }
    std::size_t batch_of(std::size_t item) const;

    /// Returns the batch, using `buffer` if it has to be read back. Any thread may call it, with a buffer of its own.
    const PackedBatch& load(std::size_t batch, PackedBatch& buffer) const;
    /// Visits all batches in parallel, in no particular order.
    void for_each_batch(const std::function<void(std::size_t index, const PackedBatch&)>& visit) const;

private:
    struct Stored {
        PackedBatch batch;  ///< Without its words, when they are spilled.
        std::uint64_t known_bases = 0;
        std::uint64_t spill_place = 0;
        std::size_t spilled_words = 0;
    };
    std::vector<Stored> batches_;
    std::size_t size_ = 0;
    std::uint64_t known_bases_ = 0;
    struct Overflow;
    std::shared_ptr<Overflow> overflow_;
};

/// One thread's way to single items. It is quick when neighbours are asked for one after another.
class ReadCursor {
public:
    explicit ReadCursor(const Reads& reads) : reads_(reads) {}
    ReadCursor(const ReadCursor&) = delete;

    /// The sequence lasts until the next call.
    PackedSequence operator[](std::size_t item);

private:
    const Reads& reads_;
    PackedBatch buffer_;
    const PackedBatch* batch_ = nullptr;
};

}  // namespace magloom
