#pragma once

#include <random>

#include "fuzz_file.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/context.hpp"

namespace magloom::test {

struct SilentContext final : Context {
    unsigned threads() const override { return 1; }
    std::uint64_t memory_limit() const override { return UINT64_MAX; }
    std::uint64_t seed() const override { return 1; }
    std::string scratch_directory() const override { return fuzz_folder(); }
    void start_progress(std::string_view /*activity*/, std::uint64_t /*total*/) override {}
    void advance(std::uint64_t /*units*/) override {}
    void print(std::string_view /*text*/) override {}
    void report(ReportSection /*section*/) override {}
    std::span<const StepRecord> history() const override { return {}; }
    void log(LogLevel /*level*/, std::string_view /*message*/) override {}
};

/// Contigs "a" and "b", of 1000 random bases each.
struct TwoContigs {
    TwoContigs() {
        std::minstd_rand random;
        std::vector<std::string> texts;
        for (const char* name : {"a", "b"}) {
            for (char& base : texts.emplace_back(1000, ' ')) base = "ACGT"[random() % 4];
            items.names.push_back(name);
            items.lengths.push_back(texts.back().size());
        }
        bases = Reads::from_strings(texts);
    }

    Items items;
    Reads bases;
};

}  // namespace magloom::test
