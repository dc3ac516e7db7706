#include "run/step_context.hpp"

#include "magloom/random.hpp"

namespace magloom::host {

StepContext::StepContext(const Environment& environment, StepRecord& record, std::string label, bool shows_progress)
    : environment_(environment), record_(record), label_(std::move(label)), shows_progress_(shows_progress) {}

std::uint64_t StepContext::seed() const { return derive_seed(environment_.seed, label_); }

void StepContext::start_progress(std::string_view activity, std::uint64_t total) {
    if (shows_progress_) environment_.console.start_progress(std::string(activity), total);
}

void StepContext::advance(std::uint64_t units) {
    if (shows_progress_) environment_.console.advance(units);
}

void StepContext::report(ReportSection section) {
    const std::lock_guard lock(mutex_);
    record_.sections.push_back(std::move(section));
}

void StepContext::log(LogLevel level, std::string_view message) {
    environment_.console.log(level, fmt::format("{}: {}", label_, message));
    if (level != LogLevel::warning) return;
    const std::lock_guard lock(mutex_);
    record_.warnings.emplace_back(message);
}

}  // namespace magloom::host
