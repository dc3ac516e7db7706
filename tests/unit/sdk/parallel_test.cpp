#include "magloom/parallel.hpp"

#include <atomic>
#include <chrono>
#include <numeric>
#include <thread>

#include "magloom/io/spool.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

namespace {

/// Waits until two threads have come here. False if the other never does.
bool meet(std::atomic<int>& arrived) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    for (++arrived; arrived < 2 && std::chrono::steady_clock::now() < deadline;) std::this_thread::yield();
    return arrived == 2;
}

}  // namespace

TEST_CASE("a pipeline keeps its order and passes exceptions on") {
    with_threads(4, [] {
        std::vector<int> seen;
        int next = 0;
        const auto produce = [&](int& job) { return (job = next++) < 1000; };
        ordered_pipeline<int>(produce, [](int& job) { job += 5; }, [&](int job) { seen.push_back(job); });
        std::vector<int> expected(1000);
        std::ranges::iota(expected, 5);
        CHECK(seen == expected);
        CHECK_THROWS_WITH(parallel_for(100, [](std::size_t) { throw std::runtime_error("odd"); }), "odd");
    });
}

TEST_CASE("a pipeline that gets one thread uses one job, however many it may") {
    int next = 0, most_uses = 0;
    with_threads(1, [&] {
        ordered_pipeline<int>([&](int&) { return next++ < 100; }, [](int& uses) { ++uses; },
                              [&](int uses) { most_uses = std::max(most_uses, uses); }, 32);
    });
    CHECK(most_uses == 100);
}

TEST_CASE("a pipeline passes on the exception of its earliest job, after consuming all before it") {
    const bool later_fails_in_produce = GENERATE(false, true);
    std::atomic<int> arrived = 0;
    int next = 0, consumed = 0;
    const auto fail_later = [&] {
        meet(arrived);
        throw std::runtime_error("later");
    };
    const auto produce = [&](int& job) {
        if (next == 6 && later_fails_in_produce) fail_later();
        return (job = next++) < 100;
    };
    const auto transform = [&](int job) {
        if (job == 6) fail_later();
        if (job != 5 || !meet(arrived)) return;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        throw std::runtime_error("earliest");
    };
    with_threads(
        4, [&] { CHECK_THROWS_WITH(ordered_pipeline<int>(produce, transform, [&](int) { ++consumed; }), "earliest"); });
    CHECK(consumed == 5);
}

TEST_CASE("the thread that started a loop helps with a loop that another has nested in it") {
    std::atomic<int> in_outer = 0, in_inner = 0, met = 0;
    with_threads(2, [&] {
        const unsigned starter = worker_index();
        parallel_for(2, [&](std::size_t) {
            if (!meet(in_outer) || worker_index() == starter) return;
            parallel_for(2, [&](std::size_t) { met += meet(in_inner) ? 1 : 0; });
        });
    });
    CHECK(met == 2);
}

TEST_CASE("a thread that waits for a nested loop takes up no other work of the outer one") {
    std::atomic<int> intrusions = 0;
    with_threads(4, [&] {
        PerWorker<bool> busy;
        parallel_for(2000, [&](std::size_t) {
            intrusions += std::exchange(busy.local(), true) ? 1 : 0;
            parallel_for(4, [](std::size_t) { std::this_thread::yield(); });
            busy.local() = false;
        });
    });
    CHECK(intrusions == 0);
}

TEST_CASE("a nested loop never returns half done, and the first exception is the one passed on") {
    std::atomic<int> arrived = 0;
    std::atomic<bool> half_done = false;
    const auto body = [&](std::size_t index) {
        if (meet(arrived) && index == 0) throw std::runtime_error("odd");
        while (!half_done) {
            std::atomic<int> done = 0;
            parallel_for(100, [&](std::size_t) { ++done; });
            half_done = done < 100;
        }
    };
    with_threads(2, [&] { CHECK_THROWS_WITH(parallel_for(2, body), "odd"); });
    CHECK_FALSE(half_done);
}

TEST_CASE("a spool returns what it was given, in memory or not") {
    const test::TempDir folder;
    Spool<std::uint64_t> spool(3, {folder.path(), GENERATE(0U, 40'000U, 1U << 30), GENERATE(1U, 2U)});
    const auto bucket_of = [](std::uint64_t record) -> std::size_t { return record % 7 == 0 ? 0 : 1; };
    constexpr std::uint64_t kEach = 10'000;
    for (std::uint64_t record = 4 * kEach; record < 5 * kEach; ++record) spool.add(bucket_of(record), record);
    with_threads(4, [&] {
        Spool<std::uint64_t>::Writers writers(spool);
        parallel_chunks(4 * kEach, kEach, [&](std::size_t begin, std::size_t end) {
            auto& writer = writers.local();
            for (std::uint64_t record = begin; record < end; ++record) writer.add(bucket_of(record), record);
        });
        writers.flush();
    });
    std::vector<std::uint64_t> buffer;
    for (const std::size_t bucket : {1, 2, 0}) {
        std::vector<std::uint64_t> expected, paged;
        for (std::uint64_t record = 0; record < 5 * kEach; ++record) {
            if (bucket_of(record) == bucket) expected.push_back(record);
        }
        spool.for_each_page(bucket, [&](auto page) { paged.append_range(page); });
        const auto whole = spool.take(bucket, buffer);
        std::ranges::sort(paged);
        std::ranges::sort(whole);
        CHECK(std::ranges::equal(paged, expected));
        CHECK(std::ranges::equal(whole, expected));
        CHECK(spool.read(bucket, buffer).empty());
    }
}
