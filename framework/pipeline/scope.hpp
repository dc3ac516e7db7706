#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "pipeline/names.hpp"
#include "pipeline/plan.hpp"

namespace magloom::host {

constexpr std::size_t kMostSteps = 1000;

/// A port, or a pipeline input, and the slots behind it. An input that was left out has none.
struct Binding {
    std::string name;
    std::vector<SlotId> slots;
    bool optional = false;  ///< A stage's optional output.
};

/// What later steps and options can see of a step, whether it uses a stage or a pipeline.
struct Interface {
    std::string name;
    std::vector<Binding> outputs;
    std::vector<Setting> params;
    bool broken = false;  ///< Its mistake is noted, so references to it raise no more.
};

/// The names in force within one use of one pipeline file.
struct Scope {
    std::string prefix;
    std::vector<Binding> inputs;
    std::vector<std::vector<SlotId>> needs;
    std::vector<Interface> steps;
    std::vector<Setting> options;
    std::vector<Binding> outputs;

    std::vector<SlotId> resolve(const std::string& source) const {
        if (source.starts_with('$')) return find_named(inputs, source.substr(1), "pipeline input").slots;
        const std::size_t dot = source.find('.');
        const Interface& step = find_named(steps, source.substr(0, dot), "earlier step");
        if (step.broken) return {};
        if (dot != std::string::npos) return find_named(step.outputs, source.substr(dot + 1), "output").slots;
        if (step.outputs.size() == 1) return step.outputs[0].slots;
        // So a stage can gain optional outputs without breaking the pipelines that use it.
        if (std::ranges::count(step.outputs, false, &Binding::optional) == 1)
            return std::ranges::find(step.outputs, false, &Binding::optional)->slots;
        std::vector<std::string> choices;
        for (const Binding& output : step.outputs) choices.push_back(step.name + "." + output.name);
        throw UsageError("step '{}' has {} outputs{}{}", step.name, choices.size(),
                         choices.empty() ? "" : "; name one of ", join(choices));
    }

    std::vector<SlotId> resolve(const Wire& wire, bool takes_many) const {
        std::vector<SlotId> slots;
        for (const auto& source : wire.sources) slots.append_range(resolve(source));
        if (slots.size() > (takes_many ? kMostSteps : 1)) {
            throw UsageError("input '{}' takes {} source{}, not {}", wire.name, takes_many ? kMostSteps : 1,
                             takes_many ? "s" : "", slots.size());
        }
        return slots;
    }

    /// Options of one name become one flag, which sets all their parameters.
    void add_option(const Setting& option) {
        Setting* const known = try_named(options, option.name);
        if (!known) return options.push_back(option);
        known->add_targets(option.targets);
    }
};

}  // namespace magloom::host
