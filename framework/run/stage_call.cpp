#include "run/stage_call.hpp"

#include <algorithm>

#include "magloom/parallel.hpp"

namespace magloom::host {
namespace {

std::vector<Artifact> run_stage(const StageCall& call, const Environment& environment, Context& context) {
    const auto stage = call.step.instantiate();
    const StageSignature& signature = stage->signature;
    for (std::size_t i = 0; i < call.inputs.size(); ++i) signature.inputs[i]->values = call.inputs[i];
    for (std::size_t i = 0; i < call.wanted.size(); ++i) signature.outputs[i]->has_reader = call.wanted[i];
    for (ResultFile* file : signature.files) file->staging_directory = environment.staging_directory;
    stage->run(context);

    std::vector<Artifact> outputs;
    for (const Port* port : signature.outputs) {
        if (port->values.empty() && port->has_reader && port->arity == Arity::one) {
            throw std::logic_error(fmt::format("the stage did not set its output '{}'", port->name));
        }
        outputs.push_back(port->values.empty() ? nullptr : port->values[0]);
    }
    return outputs;
}

/// Inputs that have rows are cut down to the group's. The others are passed whole.
StageCall narrow(StageCall call, Rows rows, std::size_t row_count) {
    for (std::size_t i = 0; i < call.inputs.size(); ++i) {
        const Port& port = *call.step.stage->signature().inputs[i];
        if (!port.type.select) continue;
        for (Artifact& value : call.inputs[i]) {
            require_rows(port.name, port.type.row_count(value.get()), row_count);
            value = port.type.select(value.get(), rows);
        }
    }
    return call;
}

}  // namespace

std::vector<Artifact> call_stage(const StageCall& call, const Environment& environment, StepRecord& record) {
    StepContext context(environment, record, call.step.name, true);
    return run_stage(call, environment, context);
}

std::vector<Artifact> call_stage_per_group(const StageCall& call, const Labels& groups, const Environment& environment,
                                           StepRecord& record) {
    auto members = groups.members();
    std::erase_if(members, [](const auto& rows) { return rows.empty(); });
    environment.console.start_progress(call.step.name,
                                       groups.size() - std::ranges::count(groups.groups, Labels::kNone));

    std::vector<std::vector<Artifact>> results(members.size());
    std::vector<StepRecord> records(members.size());
    parallel_for(members.size(), [&](std::size_t group) {
        StepContext context(environment, records[group], fmt::format("{}[{}]", call.step.name, group + 1), false);
        results[group] = run_stage(narrow(call, members[group], groups.size()), environment, context);
        environment.console.advance(members[group].size());
    });
    for (StepRecord& part : records) {
        std::ranges::move(part.warnings, std::back_inserter(record.warnings));
        std::ranges::move(part.sections, std::back_inserter(record.sections));
    }

    std::vector<Artifact> outputs;
    for (const Port* port : call.step.stage->signature().outputs) {
        std::vector<Piece<void>> pieces;
        for (std::size_t group = 0; group < members.size(); ++group) {
            if (const Artifact& piece = results[group][outputs.size()]) pieces.push_back({members[group], piece.get()});
        }
        const bool absent = pieces.empty() && port->arity == Arity::optional;
        outputs.push_back(absent ? nullptr : port->type.stitch(groups.size(), pieces));
    }
    return outputs;
}

}  // namespace magloom::host
