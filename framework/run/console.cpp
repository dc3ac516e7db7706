#include "run/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "run/resources.hpp"

namespace magloom::host {
namespace {

spdlog::level::level_enum spdlog_level(LogLevel level) {
    if (level == LogLevel::debug) return spdlog::level::debug;
    return level == LogLevel::info ? spdlog::level::info : spdlog::level::warn;
}

}  // namespace

std::string format_duration(double seconds) {
    const auto whole = std::lround(seconds);
    if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
    if (whole < 120) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

Console::Console(LogLevel least_shown)
    : logger_(std::make_shared<spdlog::logger>("magloom", std::make_shared<spdlog::sinks::stderr_color_sink_st>())),
      draws_bar_(isatty(STDERR_FILENO) != 0 && least_shown != LogLevel::warning) {
    logger_->set_pattern("%H:%M:%S %^%-7l%$ %v");
    logger_->set_level(spdlog_level(least_shown));
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

Console::~Console() { end_progress(); }

void Console::log(LogLevel level, std::string_view message) {
    const std::lock_guard lock(mutex_);
    erase_bar();
    logger_->log(spdlog_level(level), spdlog::string_view_t(message.data(), message.size()));
}

void Console::print(std::string_view text) {
    const std::lock_guard lock(mutex_);
    erase_bar();
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
}

void Console::start_progress(std::string label, std::uint64_t total) {
    const std::lock_guard lock(mutex_);
    erase_bar();
    label_ = std::move(label);
    total_ = total;
    done_ = 0;
    started_ = shown_ = usage_now().seconds;
}

std::uint64_t Console::take_peak_bytes() {
    const std::lock_guard lock(mutex_);
    return std::max(std::exchange(peak_bytes_, 0), resident_bytes());
}

void Console::watch(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!wake_.wait_for(lock, stop, std::chrono::milliseconds(25), [&] { return stop.stop_requested(); })) {
        peak_bytes_ = std::max(peak_bytes_, resident_bytes());
        if (!label_.empty()) show_progress();
    }
}

void Console::show_progress() {
    const double now = usage_now().seconds;
    if (now - shown_ < (draws_bar_ ? 0.1 : 15)) return;
    shown_ = now;
    const double share = total_ == 0 ? 0 : std::min(1.0, static_cast<double>(done_) / static_cast<double>(total_));
    const std::string state = share == 0 ? format_duration(now - started_) + " so far"
                                         : fmt::format("{:3.0f}%, {} left", 100 * share,
                                                       format_duration((now - started_) * (1 - share) / share));
    if (!draws_bar_) return logger_->info(label_ + ": " + state);
    constexpr std::size_t kWidth = 20;
    const std::string bar(static_cast<std::size_t>(share * kWidth), '#');
    std::fputs(fmt::format("\r{:.32} [{:-<{}}] {}\x1b[K", label_, bar, kWidth, state).c_str(), stderr);
    bar_visible_ = true;
}

void Console::erase_bar() {
    if (std::exchange(bar_visible_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace magloom::host
