#include "magloom/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "handover.hpp"
#include "phases.hpp"

namespace magloom {
namespace {

thread_local bool in_loop_body = false;

/// Marks the thread for as long as it runs the body of a loop.
class LoopBody {
public:
    explicit LoopBody(const ForkAndJoin& loop) : loop_(loop), was_in_body_(std::exchange(in_loop_body, true)) {
        take_over(&loop_.fork);
    }
    ~LoopBody() {
        in_loop_body = was_in_body_;
        hand_over(&loop_.join);
    }

private:
    const ForkAndJoin& loop_;
    bool was_in_body_;
    Turn number_{worker_number()};
};

/// A thread that waits for a nested loop is kept to that loop's work, as worker_index() promises. One that waits for
/// an outermost loop is not, or it would sit idle beside the loops that other threads have nested in it.
template <class Loop>
void run_loop(const Loop& loop) {
    if (!in_loop_body) return loop();
    tbb::this_task_arena::isolate(loop);
    // An exception elsewhere in the outer loop cuts this one short. The caller must not go on with half a result.
    if (tbb::is_current_task_group_canceling()) throw std::runtime_error("an enclosing loop has failed");
}

/// The slot that was freed last is taken first. A pipeline that gets few of the threads, as when many run side by side,
/// then fills the buffers of only a few jobs.
class FreeSlots {
public:
    explicit FreeSlots(std::size_t count) : slots_(count) { std::iota(slots_.rbegin(), slots_.rend(), 0); }

    std::size_t take() {
        const std::scoped_lock lock(mutex_);
        const std::size_t slot = slots_.back();
        slots_.pop_back();
        return slot;
    }
    void give_back(std::size_t slot) {
        const std::scoped_lock lock(mutex_);
        slots_.push_back(slot);
    }

private:
    std::mutex mutex_;
    std::vector<std::size_t> slots_;
};

}  // namespace

unsigned worker_count() { return tbb::this_task_arena::max_concurrency(); }

// TBB gives a negative index to a thread that has not entered a loop yet.
unsigned worker_index() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (count == 1) return body(0);
    const ForkAndJoin loop;
    const auto marked_body = [&](std::size_t index) {
        const LoopBody mark(loop);
        body(index);
    };
    run_loop([&] { tbb::parallel_for(std::size_t{0}, count, marked_body, tbb::simple_partitioner()); });
}

void parallel_chunks(std::size_t count, std::size_t chunk_size,
                     const std::function<void(std::size_t, std::size_t)>& body) {
    parallel_for((count + chunk_size - 1) / chunk_size,
                 [&](std::size_t chunk) { body(chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size)); });
}

void run_phases(std::size_t slots, const std::function<bool(std::size_t)>& produce,
                std::initializer_list<Phase> phases) {
    constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
    // A job's exception waits for the job's turn, so that the earliest is the one passed on, whatever the threads.
    std::vector<std::exception_ptr> faults(slots);
    FreeSlots free_slots(slots);
    const ForkAndJoin loop;
    const auto attempt = [&](std::size_t slot, const auto& work) {
        const LoopBody mark(loop);
        const Turn job(&faults[slot]);
        try {
            if (!faults[slot]) work();
        } catch (...) {
            faults[slot] = std::current_exception();
        }
        return slot;
    };
    const auto pass_on_fault = [&](std::size_t slot) {
        if (faults[slot]) std::rethrow_exception(faults[slot]);
    };

    bool more = true;
    auto chain = tbb::make_filter<void, std::size_t>(kInOrder, [&](tbb::flow_control& flow) {
        const LoopBody mark(loop);
        const std::size_t slot = free_slots.take();
        if (std::exchange(more, false)) {
            const Turn turn(&produce);
            attempt(slot, [&] { more = produce(slot); });
        }
        if (!more && !faults[slot]) {
            free_slots.give_back(slot);
            flow.stop();
        }
        return slot;
    });
    for (const Phase& phase : phases) {
        const bool in_order = phase.order == Phase::Order::produced;
        const auto step = [&, in_order](std::size_t slot) {
            const Turn turn(in_order ? static_cast<const void*>(&phase) : &faults[slot]);
            attempt(slot, [&] { phase.work(slot); });
            if (in_order) pass_on_fault(slot);
            return slot;
        };
        chain =
            chain & tbb::make_filter<std::size_t, std::size_t>(in_order ? kInOrder : tbb::filter_mode::parallel, step);
    }
    const auto leave = tbb::make_filter<std::size_t, void>(kInOrder, [&](std::size_t slot) {
        const LoopBody mark(loop);
        pass_on_fault(slot);
        free_slots.give_back(slot);
    });
    run_loop([&] { tbb::parallel_pipeline(slots, chain & leave); });
}

void detail::run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& produce,
                          const std::function<void(std::size_t)>& transform,
                          const std::function<void(std::size_t)>& consume) {
    run_phases(slots, produce, {{Phase::Order::any, transform}, {Phase::Order::produced, consume}});
}

void with_threads(unsigned threads, const std::function<void()>& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(static_cast<int>(threads)).execute(work);
}

}  // namespace magloom
