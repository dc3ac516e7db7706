#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "magloom/context.hpp"
#include "run/console.hpp"

namespace magloom::host {

/// What all the steps of a run share.
struct Environment {
    Console& console;
    unsigned threads;
    std::uint64_t memory_limit;
    std::uint64_t seed;
    std::string scratch_directory;
    std::string staging_directory;
    std::vector<StepRecord> history = {};
};

/// The Context of one call of a stage. It collects the call's warnings and report sections in `record`.
class StepContext final : public Context {
public:
    /// One call among the many of a `per` step has its own seed, and leaves the progress bar to the step.
    StepContext(const Environment& environment, StepRecord& record, std::string label, bool shows_progress);

    unsigned threads() const override { return environment_.threads; }
    std::uint64_t memory_limit() const override { return environment_.memory_limit; }
    std::uint64_t seed() const override;
    std::string scratch_directory() const override { return environment_.scratch_directory; }
    void start_progress(std::string_view activity, std::uint64_t total) override;
    void advance(std::uint64_t units) override;
    void print(std::string_view text) override { environment_.console.print(text); }
    void report(ReportSection section) override;
    std::span<const StepRecord> history() const override { return environment_.history; }
    void log(LogLevel level, std::string_view message) override;

private:
    const Environment& environment_;
    StepRecord& record_;
    std::string label_;
    bool shows_progress_;
    std::mutex mutex_;
};

}  // namespace magloom::host
