#pragma once

#include <cstddef>
#include <functional>
#include <vector>

/// Loops on the run's one pool of threads. They nest freely, and pass an exception on to the caller.
namespace magloom {

/// Threads in the pool.
unsigned worker_count();

/// The calling thread's number, below worker_count(). A thread that waits for a nested loop takes up no other work
/// of the outer one, so a buffer indexed by this number is the body's own until the body returns.
unsigned worker_index();

/// Calls body(index) for every index below `count`. Each call should be worth several microseconds.
void parallel_for(std::size_t count, const std::function<void(std::size_t index)>& body);

/// Calls body(begin, end) for consecutive ranges of `chunk_size`. The ranges do not depend on the number of threads, so
/// partial results stored at `begin / chunk_size` and combined in order give the same bits on any machine size.
void parallel_chunks(std::size_t count, std::size_t chunk_size,
                     const std::function<void(std::size_t begin, std::size_t end)>& body);

/// One T for each thread, on cache lines of its own: a reusable buffer, or a tally whose order does not matter.
template <class T>
class PerWorker {
public:
    T& local() { return slots_[worker_index()].value; }

    template <class Visit>
    void for_each(Visit visit) {
        for (auto& slot : slots_) visit(slot.value);
    }

private:
    struct alignas(64) Slot {
        T value{};
    };
    std::vector<Slot> slots_ = std::vector<Slot>(worker_count());
};

namespace detail {
void run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& produce,
                  const std::function<void(std::size_t)>& transform, const std::function<void(std::size_t)>& consume);
}

/// Streams jobs through three overlapping phases. produce(job) fills a Job or returns false at the end, transform(job)
/// runs on many jobs at once, and consume(job) sees them one at a time in the order produced. Jobs are reused.
/// Several pipelines that run side by side should each ask for their share of the `threads`.
template <class Job, class Produce, class Transform, class Consume>
void ordered_pipeline(Produce produce, Transform transform, Consume consume, std::size_t threads = worker_count()) {
    std::vector<Job> jobs(2 * threads);
    detail::run_pipeline(
        jobs.size(), [&](std::size_t slot) { return produce(jobs[slot]); },
        [&](std::size_t slot) { transform(jobs[slot]); }, [&](std::size_t slot) { consume(jobs[slot]); });
}

/// Runs `work` on a pool of exactly `threads`. The host calls this once; tests use it to vary the thread count.
void with_threads(unsigned threads, const std::function<void()>& work);

}  // namespace magloom
