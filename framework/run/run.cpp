#include "run/run.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <map>

#include "json.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/parallel.hpp"
#include "run/resources.hpp"
#include "run/scratch_folder.hpp"

namespace magloom::host {
namespace {

double to_the_millisecond(double seconds) { return std::round(seconds * 1000) / 1000; }

Json step_json(const Plan& plan, const Step& step, const StepOutcome& outcome) {
    constexpr std::array kStatusNames{"skipped", "reused", "ran"};
    Json json{{"id", step.name}, {"use", step.stage->name}, {"in", Json::object()}, {"params", Json::object()}};
    const auto stage = step.instantiate();
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
        for (const SlotId slot : step.inputs[i])
            json["in"][stage->signature.inputs[i]->name].push_back(plan.slots[slot].name);
    }
    for (const Parameter* param : stage->signature.params) {
        json["params"][param->name] = param->value ? as_json(*param->value) : Json();
    }
    if (step.per) json["per"] = plan.slots[*step.per].name;
    json["status"] = kStatusNames.at(static_cast<std::size_t>(outcome.status));
    if (!outcome.reason.empty()) json["reason"] = outcome.reason;
    json["seconds"] = to_the_millisecond(outcome.record.seconds);
    json["cpu_seconds"] = to_the_millisecond(outcome.record.cpu_seconds);
    json["peak_memory_bytes"] = outcome.record.peak_bytes;
    json["warnings"] = outcome.record.warnings;
    return json;
}

Json run_json(const Plan& plan, const RunRequest& request, const std::vector<StepOutcome>& outcomes,
              const Usage& start) {
    Json json{{"magloom", MAGLOOM_VERSION}, {"format", 1},
              {"command", request.command}, {"pipeline", plan.name},
              {"seed", request.seed},       {"threads", request.threads},
              {"inputs", Json::object()},   {"plugins", Json::object()}};
    for (std::size_t i = 0; i < plan.inputs.size(); ++i) {
        if (!request.inputs[i].files.empty()) json["inputs"][plan.inputs[i].name] = request.inputs[i].files;
    }
    for (StepId id = 0; id < plan.steps.size(); ++id) {
        const StageType& stage = *plan.steps[id].stage;
        json["plugins"][stage.plugin_file.stem()] = {{"version", stage.plugin_version}, {"file", stage.plugin_file}};
        json["steps"].push_back(step_json(plan, plan.steps[id], outcomes[id]));
    }
    const Usage end = usage_now();
    json["seconds"] = to_the_millisecond(end.seconds - start.seconds);
    json["cpu_seconds"] = to_the_millisecond(end.cpu_seconds - start.cpu_seconds);
    json["peak_memory_bytes"] = end.peak_bytes;
    return json;
}

std::vector<std::string> result_names(const Plan& plan) {
    std::vector<std::string> names;
    for (const Step& step : plan.steps) {
        for (const ResultFile* file : step.stage->signature().files) names.push_back(file->name);
    }
    return names;
}

/// Only the finished run knows which of the names behind a `*` it takes, so a user's file there may well be harmless.
void warn_of_strangers(const std::string& pattern, const OutputDirectory& output, Console& console) {
    const std::vector<std::string> files = output.strangers(pattern);
    if (files.empty()) return;
    console.log(LogLevel::warning,
                fmt::format("{}{}: not from an earlier run, and among the results. If a result needs the same name, "
                            "this run will stop at its end; move it before then",
                            files[0], files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : ""));
}

void check_output_folder(const Plan& plan, const RunRequest& request, const OutputDirectory& output, Console& console) {
    Problems problems;
    std::vector<bool> possible;
    for (const Paths& input : request.inputs) {
        for (const std::string& file : input.files) problems.attempt("", [&] { output.check_not_replaced(file); });
        possible.push_back(!input.files.empty());
    }
    for (const Step& step : plan.steps) {
        // A step that hangs on an omitted input writes nothing, so its names need not be free.
        const bool may_run = step.can_run([&](SlotId slot) { return possible[slot]; });
        possible.resize(possible.size() + step.outputs.size(), may_run);
        for (const ResultFile* file : step.stage->signature().files) {
            if (!may_run) continue;
            problems.attempt("", [&] { output.check_free(file->name); });
            if (file->name.contains('*')) warn_of_strangers(file->name, output, console);
        }
    }
    problems.throw_if_any();
}

}  // namespace

void check_inputs(const Plan& plan, const RunRequest& request, Problems& problems) {
    const auto is_given = [&](const std::string& name) {
        const InputSpec* input = try_named(plan.inputs, name);
        return input && !request.inputs[input - plan.inputs.data()].files.empty();
    };
    for (std::size_t i = 0; i < plan.inputs.size(); ++i) {
        const InputSpec& input = plan.inputs[i];
        if (!input.optional && !is_given(input.name) && !is_given(input.unless)) {
            problems.attempt("", [&] {
                throw UsageError("--{}{} is required", input.name, input.unless.empty() ? "" : " or --" + input.unless);
            });
        }
        std::map<std::pair<dev_t, ino_t>, std::string> seen;
        for (const std::string& file : request.inputs[i].files) {
            problems.attempt("--" + input.name, [&] {
                struct stat status{};
                if (file != "-" && (stat(file.c_str(), &status) != 0 || access(file.c_str(), R_OK) != 0)) {
                    throw InputError("{}: {}", file, std::strerror(errno));
                }
                const auto [first, is_new] = seen.emplace(std::pair(status.st_dev, status.st_ino), file);
                if (!is_new) throw UsageError("{} and {} are the same file", first->second, file);
            });
        }
    }
}

void run_pipeline(const Plan& plan, const RunRequest& request) {
    const Usage start = usage_now();
    Console console(request.least_shown);
    OutputDirectory output(request.output_directory, result_names(plan));
    check_output_folder(plan, request, output, console);
    const ScratchFolder scratch(request.scratch_directory.empty() ? output.scratch().string()
                                                                  : request.scratch_directory);
    console.log(LogLevel::info, fmt::format("magloom {} runs {} on {} thread{}", MAGLOOM_VERSION, plan.name,
                                            request.threads, request.threads == 1 ? "" : "s"));

    Environment environment{console,      request.threads, request.memory_limit,
                            request.seed, scratch.path(),  output.staging()};
    std::vector<StepOutcome> outcomes;
    fit_reading_to(request.memory_limit);
    with_threads(request.threads,
                 [&] { outcomes = execute(plan, request.inputs, environment, output, request.checkpoints); });

    Json record = run_json(plan, request, outcomes, start);
    record["files"] = output.staged_files();
    if (!output.kept_results().empty()) record["kept_results"] = output.kept_results();
    output.commit(json_text(record));
    const Usage end = usage_now();
    if (end.peak_bytes > request.memory_limit) {
        console.log(LogLevel::warning, fmt::format("this input needs more memory than the {} MB that --memory allows",
                                                   request.memory_limit / 1'000'000));
    }
    console.log(LogLevel::info, fmt::format("finished in {} with {} MB; the result is in {}",
                                            format_duration(end.seconds - start.seconds), end.peak_bytes / 1'000'000,
                                            request.output_directory));
}

}  // namespace magloom::host
