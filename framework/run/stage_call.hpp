#pragma once

#include <vector>

#include "magloom/artifacts/labels.hpp"
#include "pipeline/plan.hpp"
#include "run/step_context.hpp"

namespace magloom::host {

/// The arguments of one step, in the order of its ports.
struct StageCall {
    const Step& step;
    std::vector<std::vector<Artifact>> inputs;
    std::vector<bool> wanted;
};

/// Runs the stage once. An output that it left unset is null.
std::vector<Artifact> call_stage(const StageCall& call, const Environment& environment, StepRecord& record);

/// Runs the stage on each group's rows, in parallel, and joins the outputs in the order of the groups.
std::vector<Artifact> call_stage_per_group(const StageCall& call, const Labels& groups, const Environment& environment,
                                           StepRecord& record);

}  // namespace magloom::host
