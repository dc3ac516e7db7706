#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "magloom/artifacts/paths.hpp"
#include "pipeline/plan.hpp"
#include "pipeline/problems.hpp"
#include "run/executor.hpp"

namespace magloom::host {

/// All that the command line says of a run, but for the parameters, which are in the plan.
struct RunRequest {
    std::vector<std::string> command;
    std::vector<Paths> inputs;  ///< In the order of plan.inputs, with no files for an omitted one.
    std::string output_directory;
    std::string scratch_directory;
    unsigned threads = 1;
    std::uint64_t memory_limit = 0;
    std::uint64_t seed = 1;
    CheckpointPolicy checkpoints;
    LogLevel least_shown = LogLevel::info;
};

/// Notes each input that is missing, unreadable or given twice.
void check_inputs(const Plan& plan, const RunRequest& request, Problems& problems);

/// Runs a plan, and puts its result into the output folder.
void run_pipeline(const Plan& plan, const RunRequest& request);

}  // namespace magloom::host
