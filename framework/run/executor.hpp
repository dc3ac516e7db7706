#pragma once

#include <string>
#include <vector>

#include "magloom/artifacts/paths.hpp"
#include "pipeline/plan.hpp"
#include "run/output_directory.hpp"
#include "run/step_context.hpp"

namespace magloom::host {

struct CheckpointPolicy {
    bool resume = false;
    bool save = true;
};

struct StepOutcome {
    enum class Status { skipped, reused, ran };
    Status status = Status::skipped;
    std::string reason;  ///< Why it was skipped, or why it ran in spite of --resume.
    StepRecord record;
};

/// Runs the steps in order, and frees each artifact after its last reader. `inputs` follows plan.inputs, with no files
/// for an omitted one. What a stage throws comes out with the step's name. Returns an outcome for each step.
std::vector<StepOutcome> execute(const Plan& plan, const std::vector<Paths>& inputs, Environment& environment,
                                 const OutputDirectory& output, CheckpointPolicy policy);

}  // namespace magloom::host
