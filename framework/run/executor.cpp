#include "run/executor.hpp"

#include <algorithm>

#include "run/checkpoints.hpp"
#include "run/resources.hpp"
#include "run/stage_call.hpp"

namespace magloom::host {
namespace {

using Status = StepOutcome::Status;

/// Adds the step's name to whatever is being thrown.
[[noreturn]] void rethrow_from(const Step& step) {
    const std::string where = fmt::format("step '{}' ({})", step.name, step.stage->name);
    try {
        throw;
    } catch (const UsageError& error) {
        throw UsageError("{}: {}", where, error.what());
    } catch (const std::exception& error) {
        const char* const shortage = shortage_behind(error);
        throw InputError("{}: {}", where, shortage ? shortage : error.what());
    } catch (...) {
        throw InputError("{}: the stage threw something that is not a std::exception", where);
    }
}

/// A reused step's outputs are loaded only when a step that has to run reads them. If one of them was not saved, or
/// is damaged, the reused step runs after all.
class Executor {
public:
    Executor(const Plan& plan, Environment& environment, const OutputDirectory& output, CheckpointPolicy policy)
        : plan_(plan),
          environment_(environment),
          output_(output),
          policy_(policy),
          store_(output.checkpoints()),
          slots_(plan.slots.size()),
          keys_(plan.slots.size(), "absent"),
          recipes_(plan.steps.size()),
          outcomes_(plan.steps.size()) {
        for (StepId id = 0; id < plan.steps.size(); ++id) {
            for (const SlotId slot : plan.steps[id].sources()) slots_[slot].last_reader = id;
        }
    }

    std::vector<StepOutcome> run(const std::vector<Paths>& inputs) {
        for (SlotId slot = 0; slot < inputs.size(); ++slot) {
            if (inputs[slot].files.empty()) continue;
            slots_[slot].value = std::make_shared<const Paths>(inputs[slot]);
            slots_[slot].present = true;
            keys_[slot] = paths_key(inputs[slot]);
        }
        if (!policy_.resume && policy_.save) store_.clear();
        for (current_ = 0; current_ < plan_.steps.size(); ++current_) {
            visit(current_);
            free_unread();
        }
        return std::move(outcomes_);
    }

private:
    struct SlotState {
        Artifact value;
        bool present = false;
        bool saved = false;
        std::optional<StepId> last_reader;
    };

    void visit(StepId id) {
        const Step& step = plan_.steps[id];
        outcomes_[id].record.id = step.name;
        outcomes_[id].record.stage = step.stage->name;
        if (!step.can_run([&](SlotId slot) { return slots_[slot].present; })) {
            outcomes_[id].reason = "an input is absent";
            return environment_.console.log(LogLevel::debug, step.name + ": skipped, since an input is absent");
        }
        if (policy_.save || policy_.resume) recipes_[id] = recipe_of(step, environment_.seed, keys_);
        const std::string obstacle = policy_.resume ? try_reuse(id) : "";
        if (outcomes_[id].status != Status::reused) run_step(id, obstacle);

        for (const SlotId slot : step.outputs) {
            if (!slots_[slot].present) continue;
            keys_[slot] = recipes_[id] ? SlotKey(output_key(*recipes_[id], plan_.slots[slot].name)) : std::nullopt;
            if (slots_[slot].last_reader && plan_.slots[slot].type.matches(artifact_type<Paths>())) watch_files(slot);
        }
    }

    /// Files that a step found, as in a sample sheet, are inputs as much as those on the command line.
    void watch_files(SlotId slot) {
        const auto paths = std::static_pointer_cast<const Paths>(fetch(slot));
        for (const std::string& file : paths->files) output_.check_not_replaced(file);
        if (keys_[slot]) keys_[slot] = paths_key(*paths);
    }

    /// Returns what stands in the way, if anything does.
    std::string try_reuse(StepId id) {
        const Step& step = plan_.steps[id];
        if (!recipes_[id]) return "its data comes from a pipe";
        if (!step.stage->signature().files.empty() || step.outputs.empty()) return "it writes results";
        const auto checkpoint = store_.find(step);
        if (!checkpoint) return "it has no sound checkpoint";
        if (std::string change = what_changed(checkpoint->recipe, *recipes_[id]); !change.empty()) return change;
        for (std::size_t i = 0; i < step.outputs.size(); ++i) {
            if (slots_[step.outputs[i]].last_reader && !checkpoint->outputs[i].wanted) return "more outputs are needed";
        }

        for (std::size_t i = 0; i < step.outputs.size(); ++i) {
            slots_[step.outputs[i]].present = checkpoint->outputs[i].present;
            slots_[step.outputs[i]].saved = checkpoint->outputs[i].saved;
        }
        StepOutcome& outcome = outcomes_[id];
        outcome.status = Status::reused;
        outcome.record.warnings = checkpoint->warnings;
        outcome.record.sections = checkpoint->sections;
        environment_.console.log(LogLevel::info, step.name + ": reused");
        for (const auto& warning : checkpoint->warnings) {
            environment_.console.log(LogLevel::warning, step.name + ": " + warning);
        }
        return "";
    }

    Artifact fetch(SlotId slot) {
        SlotState& state = slots_[slot];
        if (state.value) return state.value;
        const StepId producer = *plan_.slots[slot].producer;
        const Step& step = plan_.steps[producer];
        if (state.saved) state.value = store_.load(step, slot - step.outputs[0], *recipes_[producer]);
        if (!state.value) {
            run_step(producer, fmt::format("'{}' is needed, and {}", plan_.slots[slot].name,
                                           state.saved ? "its checkpoint is damaged" : "is not kept in a checkpoint"));
        }
        return state.value;
    }

    void run_step(StepId id, const std::string& reason) {
        const Step& step = plan_.steps[id];
        StageCall call{step, {}, {}};
        for (const auto& port : step.inputs) {
            auto& values = call.inputs.emplace_back();
            for (const SlotId slot : port) {
                if (slots_[slot].present) values.push_back(fetch(slot));
            }
        }
        for (const SlotId slot : step.outputs) call.wanted.push_back(slots_[slot].last_reader.has_value());
        const auto groups = std::static_pointer_cast<const Labels>(step.per ? fetch(*step.per) : nullptr);
        if (!reason.empty()) environment_.console.log(LogLevel::info, step.name + ": runs, because " + reason);

        StepRecord record;
        record.id = step.name;
        record.stage = step.stage->name;
        const std::vector<Artifact> outputs = measured(call, groups.get(), record);
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            slots_[step.outputs[i]].value = outputs[i];
            slots_[step.outputs[i]].present = outputs[i] != nullptr;
        }
        if (policy_.save && recipes_[id] && step.stage->signature().files.empty())
            save(call, *recipes_[id], outputs, record);
        outcomes_[id] = {Status::ran, reason, std::move(record)};
    }

    std::vector<Artifact> measured(const StageCall& call, const Labels* groups, StepRecord& record) try {
        Console& console = environment_.console;
        environment_.history.clear();
        for (const StepOutcome& earlier : outcomes_) {
            if (earlier.status != Status::skipped) environment_.history.push_back(earlier.record);
        }
        console.take_peak_bytes();
        console.start_progress(call.step.name, 0);
        const Usage before = usage_now();
        auto outputs =
            groups ? call_stage_per_group(call, *groups, environment_, record) : call_stage(call, environment_, record);
        const Usage after = usage_now();
        console.end_progress();
        record.seconds = after.seconds - before.seconds;
        record.cpu_seconds = after.cpu_seconds - before.cpu_seconds;
        // The kernel's peak is exact, but tells of this step only if it rose meanwhile.
        record.peak_bytes = after.peak_bytes > before.peak_bytes ? after.peak_bytes : console.take_peak_bytes();
        console.log(record.seconds < 0.5 ? LogLevel::debug : LogLevel::info,
                    fmt::format("{}: took {}", call.step.name, format_duration(record.seconds)));
        return outputs;
    } catch (...) {
        rethrow_from(call.step);
    }

    void save(const StageCall& call, const Recipe& recipe, const std::vector<Artifact>& outputs,
              const StepRecord& record) try {
        Checkpoint checkpoint{recipe, {}, record.warnings, record.sections};
        for (std::size_t i = 0; i < outputs.size(); ++i)
            checkpoint.outputs.push_back({call.wanted[i], outputs[i] != nullptr});
        store_.save(call.step, std::move(checkpoint), outputs);
    } catch (const InputError& error) {
        // Checkpoints are a cache, and the result has first claim on the disk.
        environment_.console.log(LogLevel::warning, fmt::format("going on without checkpoints: {}", error.what()));
        store_.clear();
        policy_.save = false;
    }

    void free_unread() {
        for (SlotId slot = plan_.inputs.size(); slot < slots_.size(); ++slot) {
            if (slots_[slot].last_reader.value_or(0) <= current_) slots_[slot].value.reset();
        }
    }

    const Plan& plan_;
    Environment& environment_;
    const OutputDirectory& output_;
    CheckpointPolicy policy_;
    CheckpointStore store_;
    std::vector<SlotState> slots_;
    std::vector<SlotKey> keys_;
    std::vector<std::optional<Recipe>> recipes_;
    std::vector<StepOutcome> outcomes_;
    StepId current_ = 0;
};

}  // namespace

std::vector<StepOutcome> execute(const Plan& plan, const std::vector<Paths>& inputs, Environment& environment,
                                 const OutputDirectory& output, CheckpointPolicy policy) {
    return Executor(plan, environment, output, policy).run(inputs);
}

}  // namespace magloom::host
