#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "magloom/archive.hpp"

namespace magloom {

enum class LogLevel { debug, info, warning };

/// A stage's contribution to the report: a paragraph, a table, or both. All of it is plain text, never markup.
struct ReportSection {
    std::string title;
    std::string text;
    std::vector<std::string> columns = {};
    std::vector<std::vector<std::string>> rows = {};

    void serialize(Archive& archive) { archive(title, text, columns, rows); }
};

/// What the host recorded of a finished step.
struct StepRecord {
    std::string id;
    std::string stage;
    double seconds = 0;
    double cpu_seconds = 0;
    std::uint64_t peak_bytes = 0;
    std::vector<std::string> warnings;
    std::vector<ReportSection> sections;
};

/// A running stage's link to the host. Every member may be called from any thread.
class Context {
public:
    virtual ~Context() = default;

    /// The run's thread limit, which the loops in parallel.hpp obey.
    virtual unsigned threads() const = 0;
    /// Bytes that the whole process should stay within. It may change how work is divided, but never the result.
    virtual std::uint64_t memory_limit() const = 0;
    /// Derived from the run's seed and the step's id, so that adding a step changes no other step's numbers.
    virtual std::uint64_t seed() const = 0;
    /// A folder for temporary files, shared by all steps and removed when the run ends.
    virtual std::string scratch_directory() const = 0;

    /// Starts a progress bar of `total` units, which replaces the step's previous one. 0 means an unknown total.
    virtual void start_progress(std::string_view activity, std::uint64_t total) = 0;
    virtual void advance(std::uint64_t units) = 0;

    /// Prints a result on standard output. Everything else belongs in the log.
    virtual void print(std::string_view text) = 0;
    virtual void report(ReportSection section) = 0;
    /// The steps that finished before this one.
    virtual std::span<const StepRecord> history() const = 0;

    virtual void log(LogLevel level, std::string_view message) = 0;

    template <class... Args>
    void debug(fmt::format_string<Args...> format, Args&&... args) {
        log(LogLevel::debug, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void info(fmt::format_string<Args...> format, Args&&... args) {
        log(LogLevel::info, fmt::format(format, std::forward<Args>(args)...));
    }
    /// Warnings also go into run.json and head the report. Say what to try.
    template <class... Args>
    void warn(fmt::format_string<Args...> format, Args&&... args) {
        log(LogLevel::warning, fmt::format(format, std::forward<Args>(args)...));
    }
};

}  // namespace magloom
