#pragma once

#include <utility>

#include "magloom/context.hpp"

namespace magloom::test {

struct SilentContext final : Context {
    explicit SilentContext(std::string scratch) : scratch(std::move(scratch)) {}

    unsigned threads() const override { return 1; }
    std::uint64_t memory_limit() const override { return UINT64_MAX; }
    std::uint64_t seed() const override { return 1; }
    std::string scratch_directory() const override { return scratch; }
    void start_progress(std::string_view /*activity*/, std::uint64_t /*total*/) override {}
    void advance(std::uint64_t /*units*/) override {}
    void print(std::string_view /*text*/) override {}
    void report(ReportSection /*section*/) override {}
    std::span<const StepRecord> history() const override { return {}; }
    void log(LogLevel /*level*/, std::string_view /*message*/) override {}

    std::string scratch;
};

}  // namespace magloom::test
