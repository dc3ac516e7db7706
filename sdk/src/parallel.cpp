#include "magloom/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace magloom {

unsigned worker_count() { return tbb::this_task_arena::max_concurrency(); }

// TBB gives a negative index to a thread that has not entered a loop yet.
unsigned worker_index() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (count == 1) return body(0);
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body); });
}

void parallel_chunks(std::size_t count, std::size_t chunk_size,
                     const std::function<void(std::size_t, std::size_t)>& body) {
    parallel_for((count + chunk_size - 1) / chunk_size,
                 [&](std::size_t chunk) { body(chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size)); });
}

// Jobs leave in order and at most `slots` are under way, so slots can be handed out in rotation.
void detail::run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& produce,
                          const std::function<void(std::size_t)>& transform,
                          const std::function<void(std::size_t)>& consume) {
    std::size_t started = 0;
    const auto first = [&](tbb::flow_control& flow) {
        const std::size_t slot = started++ % slots;
        if (!produce(slot)) flow.stop();
        return slot;
    };
    const auto second = [&](std::size_t slot) {
        transform(slot);
        return slot;
    };
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_pipeline(slots,
                               tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, first) &
                                   tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, second) &
                                   tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, consume));
    });
}

void with_threads(unsigned threads, const std::function<void()>& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(static_cast<int>(threads)).execute(work);
}

}  // namespace magloom
