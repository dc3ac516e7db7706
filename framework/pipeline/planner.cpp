#include "pipeline/planner.hpp"

#include <algorithm>

#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/paths.hpp"
#include "pipeline/scope.hpp"

namespace magloom::host {
namespace {

constexpr std::size_t kDeepestUse = 16;

class Planner {
public:
    Planner(Plan& plan, Catalog& catalog, Problems& problems) : plan_(plan), catalog_(catalog), problems_(problems) {}

    void expand(const PipelineFile& file, Scope& scope) {
        open_files_.push_back(std::filesystem::weakly_canonical(file.path));
        const auto where = [&](std::string_view kind, const std::string& name) {
            return fmt::format("{}, {} '{}'", file.path.string(), kind, name);
        };
        for (const InputSpec& input : file.inputs) {
            if (input.unless.empty()) continue;
            problems_.attempt(where("input", input.name), [&] { find_named(file.inputs, input.unless, "input"); });
        }
        std::vector<Setting> inherited;
        for (const StepSpec& spec : file.steps) {
            Interface step{spec.name, {}, {}};
            step.broken = !add_step(spec, file, scope, step, where("step", spec.name));
            if (!names_a_stage(spec.use)) inherit_options(spec, step, inherited);
            scope.steps.push_back(std::move(step));
        }
        for (const OptionSpec& spec : file.options) {
            problems_.attempt(where("option", spec.name), [&] { add_option(spec, scope, inherited); });
        }
        for (const Setting& option : inherited) scope.add_option(option);
        for (const Wire& wire : file.outputs) {
            auto& output = scope.outputs.emplace_back(Binding{wire.name, {}});
            problems_.attempt(where("output", wire.name), [&] { output.slots = scope.resolve(wire, true); });
        }
        open_files_.pop_back();
    }

private:
    bool add_step(const StepSpec& spec, const PipelineFile& file, const Scope& scope, Interface& step,
                  const std::string& where) {
        const bool added = !spec.use.empty() && problems_.attempt(where, [&] {
            if (++step_count_ > kMostSteps) throw UsageError("a pipeline may have at most {} steps", kMostSteps);
            if (names_a_stage(spec.use)) return add_stage(spec, scope, step, where);
            add_pipeline(spec, catalog_.pipeline_file(spec.use, file.path.parent_path()), scope, step, where);
        });
        if (!added) return false;
        for (const auto& param : spec.params) {
            problems_.attempt(where,
                              [&] { plan_.apply(find_named(step.params, param.first, "parameter"), param.second); });
        }
        for (Setting param : step.params) {
            param.name = fmt::format("{}{}.{}", scope.prefix, spec.name, param.name);
            plan_.parameters.push_back(std::move(param));
        }
        return true;
    }

    void add_stage(const StepSpec& spec, const Scope& scope, Interface& interface, const std::string& where) {
        Step step;
        step.name = scope.prefix + spec.name;
        step.stage = &catalog_.stage(spec.use);
        step.needs = scope.needs;
        const StageSignature& signature = step.stage->signature();
        for (const Wire& wire : spec.inputs) {
            problems_.attempt(where, [&] { find_named(signature.inputs, wire.name, "input"); });
        }
        for (const Port* port : signature.inputs) {
            auto& slots = step.inputs.emplace_back();
            problems_.attempt(where, [&] {
                const Wire* wire = try_named(spec.inputs, port->name);
                if (!wire && port->arity == Arity::one) throw UsageError("input '{}' is not connected", port->name);
                if (wire) slots = scope.resolve(*wire, port->arity == Arity::list);
                for (const SlotId slot : slots) check_type("input '" + port->name + "'", port->type, slot);
            });
        }
        if (!spec.per.empty()) problems_.attempt(where, [&] { add_per(spec.per, scope, step); });

        const StepId id = plan_.steps.size();
        for (const Port* port : signature.outputs) {
            step.outputs.push_back(plan_.slots.size());
            interface.outputs.push_back({port->name, {plan_.slots.size()}, port->arity == Arity::optional});
            plan_.slots.push_back({step.name + "." + port->name, port->type, id});
        }
        for (const Parameter* param : signature.params) {
            interface.params.push_back({param->name, param->help, {{id, param->name}}, {}});
        }
        plan_.steps.push_back(std::move(step));
    }

    void check_type(const std::string& what, const ArtifactType& wanted, SlotId slot) const {
        const Slot& source = plan_.slots[slot];
        if (source.type.matches(wanted)) return;
        if (source.type.id != wanted.id) {
            throw UsageError("{} takes {}, but '{}' is {}", what, wanted.id, source.name, source.type.id);
        }
        throw UsageError("{} and '{}' disagree on the layout of {}; rebuild their plugins against the same headers",
                         what, source.name, wanted.id);
    }

    void add_per(const std::string& source, const Scope& scope, Step& step) const {
        const auto slots = scope.resolve(Wire{"per", {source}}, false);
        step.needs.push_back(slots);
        for (const SlotId slot : slots) check_type("'per'", artifact_type<Labels>(), *(step.per = slot));
        const StageSignature& signature = step.stage->signature();
        if (!signature.files.empty()) throw UsageError("a stage that writes result files cannot run under 'per'");
        for (const Port* port : signature.outputs) {
            if (!port->type.stitch) {
                throw UsageError("output '{}' is {}, which 'per' cannot join", port->name, port->type.id);
            }
        }
        for (const Port* port : signature.inputs) {
            if (port->type.select) return;
        }
        throw UsageError("'per' needs an input that can be cut into rows");
    }

    void add_pipeline(const StepSpec& spec, const std::filesystem::path& path, const Scope& scope, Interface& interface,
                      const std::string& where) {
        if (std::ranges::contains(open_files_, std::filesystem::weakly_canonical(path))) {
            throw UsageError("pipeline '{}' uses itself", spec.use);
        }
        if (open_files_.size() >= kDeepestUse) throw UsageError("pipelines may nest at most {} deep", kDeepestUse);
        if (!spec.per.empty()) throw UsageError("'per' applies to a stage, and '{}' is a pipeline", spec.use);
        const PipelineFile file = read_pipeline(path, problems_);
        Scope inner;
        inner.prefix = scope.prefix + spec.name + "/";
        inner.needs = scope.needs;
        for (const Wire& wire : spec.inputs)
            problems_.attempt(where, [&] { find_named(file.inputs, wire.name, "input"); });
        for (const InputSpec& input : file.inputs) {
            auto& slots = inner.inputs.emplace_back(Binding{input.name, {}}).slots;
            const bool required = !input.optional && input.unless.empty();
            problems_.attempt(where, [&] {
                const Wire* wire = try_named(spec.inputs, input.name);
                if (!wire && required) throw UsageError("input '{}' is not connected", input.name);
                if (wire) slots = scope.resolve(*wire, input.many);
            });
            if (required) inner.needs.push_back(slots);
        }
        expand(file, inner);
        interface.outputs = std::move(inner.outputs);
        interface.params = std::move(inner.options);
    }

    /// A sub-pipeline's options stay flags unless the step gives them a value.
    static void inherit_options(const StepSpec& spec, const Interface& step, std::vector<Setting>& inherited) {
        for (const Setting& option : step.params) {
            const auto is_set = [&](const auto& param) { return param.first == option.name; };
            if (std::ranges::none_of(spec.params, is_set)) inherited.push_back(option);
        }
    }

    void add_option(const OptionSpec& spec, Scope& scope, std::vector<Setting>& inherited) {
        Setting option{spec.name, spec.help, {}, spec.switch_value};
        for (const std::string& target : spec.sets) {
            const std::size_t dot = target.find('.');
            if (dot == std::string::npos) throw UsageError("'sets' must be STEP.PARAMETER, not '{}'", target);
            const Interface& step = find_named(scope.steps, target.substr(0, dot), "step");
            if (step.broken) return;
            const Setting& param = find_named(step.params, target.substr(dot + 1), "parameter");
            if (option.help.empty()) option.help = param.help;
            option.add_targets(param.targets);
            std::erase_if(inherited, [&](const Setting& renamed) { return renamed.targets == param.targets; });
        }
        if (option.targets.empty()) throw UsageError("'sets' names no parameter");
        if (spec.default_value) plan_.apply(option, *spec.default_value);
        if (spec.switch_value) Plan(plan_).apply(option, *spec.switch_value);  // Only to check it.
        scope.add_option(option);
    }

    Plan& plan_;
    Catalog& catalog_;
    Problems& problems_;
    std::vector<std::filesystem::path> open_files_;
    std::size_t step_count_ = 0;
};

}  // namespace

Plan make_plan(const std::string& pipeline, Catalog& catalog, Problems& problems) {
    const PipelineFile file = read_pipeline(catalog.pipeline_file(pipeline), problems);
    Plan plan;
    plan.name = pipeline;
    plan.file = file.path;
    plan.description = file.description;
    plan.inputs = file.inputs;
    Scope scope;
    for (const InputSpec& input : file.inputs) {
        scope.inputs.push_back({input.name, {plan.slots.size()}});
        plan.slots.push_back({"$" + input.name, artifact_type<Paths>(), {}});
    }
    Planner(plan, catalog, problems).expand(file, scope);
    plan.options = std::move(scope.options);
    return plan;
}

void check_required_params(const Plan& plan, Problems& problems) {
    for (const Step& step : plan.steps) {
        const auto stage = step.instantiate();
        for (const Parameter* param : stage->signature.params) {
            if (param->required) problems.attempt("step '" + step.name + "'", [&] { param->required_value(); });
        }
    }
}

}  // namespace magloom::host
