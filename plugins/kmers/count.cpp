#include "count.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "magloom/error.hpp"
#include "magloom/parallel.hpp"
#include "slots.hpp"

namespace magloom::kmers {
namespace {

/// An increment at a random place of a 1 GiB table waits for memory. So slots are first dealt into queues, one for each
/// slice of the table that fits a core's cache, and a slice is fetched only when a long queue waits for it.
///
/// A queue is a row of chunks. Each thread fills a chunk of its own for every slice, and swaps it for an empty one of
/// the queue when it is full. The thread that fills a queue swaps the whole row for a spare one, so that no other waits
/// while it counts. Memory is fixed however skewed the k-mers are.
///
/// Until the end, a slice holds the low bytes of its counts, and then their high bytes. Only the first half is fetched.
class SlicedCounter {
public:
    static constexpr std::size_t kChunk = 2048;  // Slots. A chunk is 8 KiB, and aligned to that.

    /// At most 1 MiB of a slice is fetched, and even a small table has 256 slices for threads to share. k is at
    /// least 5.
    static unsigned slice_bits(unsigned k) { return std::min(2 * k - 1 - 8, 20U); }
    static std::size_t slice_count(unsigned k) { return slot_count(k) >> slice_bits(k); }

    SlicedCounter(unsigned k, std::size_t queue_length)
        : slice_bits_(slice_bits(k)),
          table_(slot_count(k)),
          queues_(slice_count(k)),
          chunks_(((queues_.size() + worker_count()) * queue_length + worker_count() * queues_.size()) * kChunk +
                  kAhead) {
        table_.claim();
        std::uint32_t* next = chunks_.data();
        const auto take_chunks = [&](Chunks& chunks, std::size_t count) {
            while (chunks.size() < count) chunks.push_back(std::exchange(next, next + kChunk));
        };
        cursors_.for_each([&](auto& cursors) { take_chunks(cursors, queues_.size()); });
        spare_rows_.for_each([&](auto& row) { take_chunks(row, queue_length); });
        for (Queue& queue : queues_) take_chunks(queue.chunks, queue_length);
    }

    void add(std::span<const std::uint32_t> slots) {
        std::uint32_t** const cursors = cursors_.local().data();
        std::size_t done = 0;
        for (; done + kGroup <= slots.size(); done += kGroup) {
            if (!add_group(&slots[done], cursors)) [[unlikely]]
                add_singly(slots.subspan(done, kGroup), cursors);
        }
        add_singly(slots.subspan(done), cursors);
    }

    LargeArray<std::uint16_t> finish() {
        PerWorker<std::vector<std::uint8_t>> copies;
        parallel_for(queues_.size(), [&](std::size_t slice) {
            drain(slice, std::span(queues_[slice].chunks).first(queues_[slice].full));
            cursors_.for_each(
                [&](auto& cursors) { increment(slice, {cursors[slice] - filled(cursors[slice]), cursors[slice]}); });
            join_bytes(slice, copies.local());
        });
        return std::move(table_);
    }

private:
    /// Slots are loaded so many at a time, ahead of their stores. A load that follows a store to a place not yet known
    /// has to wait for it on many virtual machines, which switch off that kind of speculation.
    static constexpr std::size_t kGroup = 4;
    /// A chunk is fetched so many slots ahead of its cursor.
    static constexpr std::size_t kAhead = 4;

    using Chunks = std::vector<std::uint32_t*>;
    struct alignas(64) Queue {
        std::mutex mutex;
        Chunks chunks;
        std::size_t full = 0;
        std::mutex slice_mutex;
    };

    static std::size_t filled(const std::uint32_t* cursor) {
        return reinterpret_cast<std::uintptr_t>(cursor) / sizeof *cursor % kChunk;
    }

    /// Does nothing, and returns false, if the group would fill a chunk.
    bool add_group(const std::uint32_t* slots, std::uint32_t** cursors) const {
        std::array<std::uint32_t, kGroup> group;
        std::array<std::uint32_t*, kGroup> places;
        for (std::size_t i = 0; i < kGroup; ++i) group[i] = slots[i];
        std::uintptr_t changed_bits = 0;
        for (std::size_t i = 0; i < kGroup; ++i) {
            places[i] = cursors[group[i] >> slice_bits_]++;
            changed_bits |=
                reinterpret_cast<std::uintptr_t>(places[i]) ^ reinterpret_cast<std::uintptr_t>(places[i] + 1);
        }
        if (changed_bits >= kChunk * sizeof *slots) [[unlikely]] {
            for (std::size_t i = 0; i < kGroup; ++i) --cursors[slots[i] >> slice_bits_];
            return false;
        }
        for (std::size_t i = 0; i < kGroup; ++i) {
            __builtin_prefetch(places[i] + kAhead, 1);
            *places[i] = group[i];
        }
        return true;
    }

    void add_singly(std::span<const std::uint32_t> slots, std::uint32_t** cursors) {
        for (const auto slot : slots) {
            std::uint32_t*& cursor = cursors[slot >> slice_bits_];
            *cursor++ = slot;
            if (filled(cursor) == 0) cursor = hand_in(slot >> slice_bits_, cursor - kChunk);
        }
    }

    [[gnu::noinline]] std::uint32_t* hand_in(std::size_t slice, std::uint32_t* chunk) {
        Queue& queue = queues_[slice];
        std::unique_lock lock(queue.mutex);
        std::swap(chunk, queue.chunks[queue.full++]);
        if (queue.full < queue.chunks.size()) return chunk;
        Chunks& row = spare_rows_.local();
        row.swap(queue.chunks);
        queue.full = 0;
        lock.unlock();
        drain(slice, row);
        return chunk;
    }

    void drain(std::size_t slice, std::span<std::uint32_t* const> chunks) {
        constexpr std::size_t kLine = 64;
        const std::scoped_lock lock(queues_[slice].slice_mutex);
        // In order, memory streams several times as fast as at random. Prefetch hints this dense would be dropped.
        volatile std::uint8_t* const low = low_bytes(slice);
        for (std::size_t i = 0, end = slice_size(); i < end; i += kLine) low[i] = low[i];
        for (std::size_t i = 0; i < chunks.size(); ++i)
            increment(slice, {chunks[i], kChunk}, chunks[(i + 1) % chunks.size()]);
    }

    void increment(std::size_t slice, std::span<const std::uint32_t> slots, const std::uint32_t* upcoming = nullptr) {
        std::uint8_t* const low = low_bytes(slice) - slice * slice_size();  // By slot.
        std::uint8_t* const high = low + slice_size();
        const auto count = [low, high](std::uint32_t slot) {
            static_assert(KmerCounts::kMost == UINT16_MAX);
            if (++low[slot] == 0 && ++high[slot] == 0) [[unlikely]]
                low[slot] = high[slot] = UINT8_MAX;
        };
        // Through a volatile pointer, or the compiler would put each load back beside its store.
        const volatile std::uint32_t* const source = slots.data();
        std::size_t done = 0;
        for (; done + kGroup <= slots.size(); done += kGroup) {
            if (upcoming) __builtin_prefetch(upcoming + done);
            std::array<std::uint32_t, kGroup> group;
            for (std::size_t i = 0; i < kGroup; ++i) group[i] = source[done + i];
            std::ranges::for_each(group, count);
        }
        std::ranges::for_each(slots.subspan(done), count);
    }

    void join_bytes(std::size_t slice, std::vector<std::uint8_t>& copy) {
        const std::size_t size = slice_size();
        copy.assign(low_bytes(slice), low_bytes(slice) + 2 * size);
        std::uint16_t* const counts = &table_[slice * size];
        for (std::size_t i = 0; i < size; ++i) counts[i] = static_cast<std::uint16_t>(copy[i] | copy[size + i] << 8);
    }

    std::size_t slice_size() const { return std::size_t{1} << slice_bits_; }
    std::uint8_t* low_bytes(std::size_t slice) {
        return reinterpret_cast<std::uint8_t*>(&table_[slice * slice_size()]);
    }

    unsigned slice_bits_;
    LargeArray<std::uint16_t> table_;
    std::vector<Queue> queues_;
    LargeArray<std::uint32_t> chunks_;
    PerWorker<Chunks> cursors_;
    PerWorker<Chunks> spare_rows_;
};

KmerCounts count_few(const Reads& reads, unsigned k) {
    std::vector<std::uint32_t> occurrences;
    occurrences.reserve(reads.known_bases());
    PackedBatch buffer;
    for (std::size_t batch = 0; batch < reads.batch_count(); ++batch) {
        for_each_slot_run(reads.load(batch, buffer), k,
                          [&](std::span<const std::uint32_t> slots) { occurrences.append_range(slots); });
    }
    return {k, occurrences};
}

}  // namespace

KmerCounts count_kmers(const Reads& reads, unsigned k, std::uint64_t memory_limit, Context* progress) {
    if (reads.known_bases() < slot_count(k) / 32) return count_few(reads, k);

    const std::uint64_t table_bytes = slot_count(k) * sizeof(std::uint16_t);
    if (table_bytes > memory_limit) {
        throw InputError("counting {}-mers needs over {} MiB of memory, and the limit is {} MiB; raise it, or lower k",
                         k, table_bytes >> 20, memory_limit >> 20);
    }
    // Longer queues mean fewer passes over the table, but their own memory has to be cleared first.
    const std::uint64_t row = SlicedCounter::slice_count(k) * SlicedCounter::kChunk;
    const std::uint64_t affordable = (memory_limit - table_bytes) / 2 / (row * sizeof(std::uint32_t));
    const std::uint64_t useful = std::min(reads.known_bases() / 4, table_bytes / sizeof(std::uint32_t)) / row;
    SlicedCounter counter(k, std::clamp<std::uint64_t>(std::min(useful, affordable), 4, 96));

    if (progress) progress->start_progress("counting k-mers", reads.known_bases());
    reads.for_each_batch([&](std::size_t index, const PackedBatch& batch) {
        for_each_slot_run(batch, k, [&](std::span<const std::uint32_t> slots) { counter.add(slots); });
        if (progress) progress->advance(reads.known_bases(index));
    });
    return {k, counter.finish()};
}

std::vector<std::uint64_t> spectrum_of(const KmerCounts& counts) {
    PerWorker<std::vector<std::uint64_t>> parts;
    parallel_chunks(slot_count(counts.k()), std::size_t{1} << 20, [&](std::size_t begin, std::size_t end) {
        std::vector<std::uint64_t>& part = parts.local();
        part.resize(KmerCounts::kMost + 1);
        counts.for_each([&](std::uint32_t, std::uint16_t count) { ++part[count]; }, begin, end);
    });
    std::vector<std::uint64_t> spectrum(KmerCounts::kMost + 1);
    parts.for_each([&](const auto& part) { std::ranges::transform(part, spectrum, spectrum.begin(), std::plus()); });
    return spectrum;
}

}  // namespace magloom::kmers
