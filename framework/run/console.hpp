#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "magloom/context.hpp"

namespace spdlog {
class logger;
}

namespace magloom::host {

/// The log and the progress display, which share standard error. A terminal gets a bar with a time estimate, and
/// anything else a plain line now and then. Its thread also samples the memory in use. Any thread may call it.
class Console {
public:
    explicit Console(LogLevel least_shown);
    ~Console();

    void log(LogLevel level, std::string_view message);
    /// To standard output.
    void print(std::string_view text);

    void start_progress(std::string label, std::uint64_t total);
    void advance(std::uint64_t units) { done_.fetch_add(units, std::memory_order_relaxed); }
    void end_progress() { start_progress({}, 0); }

    /// The most memory that was seen in use since the last call.
    std::uint64_t take_peak_bytes();

private:
    void watch(const std::stop_token& stop);
    void show_progress();
    void erase_bar();

    std::shared_ptr<spdlog::logger> logger_;
    bool draws_bar_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::string label_;
    std::uint64_t total_ = 0;
    std::atomic<std::uint64_t> done_ = 0;
    double started_ = 0;
    double shown_ = 0;
    bool bar_visible_ = false;
    std::uint64_t peak_bytes_ = 0;
    std::jthread watcher_;
};

/// "42 s", "7 min 5 s" or "2 h 10 min".
std::string format_duration(double seconds);

}  // namespace magloom::host
