// Races on purpose, to show that ThreadSanitizer still sees into loops and pipelines.
#include <atomic>
#include <string_view>
#include <thread>

#include "magloom/parallel.hpp"

int main(int /*argc*/, char** argv) {
    std::atomic<int> begun = 0;
    std::atomic<int> written = 0;
    volatile int unguarded = 0;
    const auto race = [&](auto /*job*/) {
        // The sanitizer may miss two writes at one instant, so they take turns, in a way that orders nothing.
        const int turn = begun.fetch_add(1, std::memory_order_relaxed);
        while (begun.load(std::memory_order_relaxed) < 2 || written.load(std::memory_order_relaxed) < turn) {
            std::this_thread::yield();
        }
        unguarded = 1;
        written.fetch_add(1, std::memory_order_relaxed);
    };
    magloom::with_threads(2, [&] {
        if (std::string_view(argv[1]) == "loop") return magloom::parallel_for(2, race);
        int produced = 0;
        magloom::ordered_pipeline<int>([&](int /*job*/) { return ++produced <= 2; }, race, [](int /*job*/) {});
    });
    return unguarded - 1;
}
