// Preloaded into `magloom run -t 1`, this stands in for the SDK's loops. It runs their bodies one by one, and then sets
// the clock back to when 32 threads would have finished, so run.json shows what the serial parts allow.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <vector>

#include "magloom/parallel.hpp"
#include "phases.hpp"

namespace {

using Duration = std::chrono::nanoseconds;

constexpr unsigned kThreads = 32;
Duration saved{};
unsigned depth = 0;
unsigned worker = 0;

Duration true_time() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

/// How long the work takes, if its own loops have all the threads.
template <class Work>
Duration span_of(Work work) {
    if (depth++ == 0) worker = (worker + 1) % kThreads;
    const Duration start = true_time() - saved;
    work();
    --depth;
    return true_time() - saved - start;
}

/// A loop takes an even share of its work, or as long as the longest part that cannot be shared.
template <class Loop>
void share(Loop loop) {
    const Duration start = true_time(), saved_before = saved;
    const Duration longest = loop();
    const Duration work = true_time() - start;
    saved = saved_before + work - std::max(work / kThreads, longest);
}

}  // namespace

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
    return time_point(true_time() - saved);
}

namespace magloom {

unsigned worker_count() { return kThreads; }
unsigned worker_index() { return depth > 0 ? worker : 0; }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (count == 1) return body(0);
    share([&] {
        Duration longest{};
        for (std::size_t index = 0; index < count; ++index) longest = std::max(longest, span_of([&] { body(index); }));
        return longest;
    });
}

void parallel_chunks(std::size_t count, std::size_t chunk_size,
                     const std::function<void(std::size_t, std::size_t)>& body) {
    parallel_for((count + chunk_size - 1) / chunk_size,
                 [&](std::size_t chunk) { body(chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size)); });
}

void run_phases(std::size_t slots, const std::function<bool(std::size_t)>& produce,
                std::initializer_list<Phase> phases) {
    share([&] {
        Duration producing{}, longest{};
        std::vector<Duration> totals(phases.size());
        for (std::size_t job = 0;; ++job) {
            bool more = false;
            producing += span_of([&] { more = produce(job % slots); });
            if (!more) return std::max(longest, producing);
            auto total = totals.begin();
            for (const Phase& phase : phases) {
                if (phase.order == Phase::Order::any) *total = {};
                longest = std::max(longest, *total++ += span_of([&] { phase.work(job % slots); }));
            }
        }
    });
}

void detail::run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& produce,
                          const std::function<void(std::size_t)>& transform,
                          const std::function<void(std::size_t)>& consume) {
    run_phases(slots, produce, {{Phase::Order::any, transform}, {Phase::Order::produced, consume}});
}

}  // namespace magloom
