#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/pipeline_file.hpp"
#include "plugins/library.hpp"

/// A checked pipeline: sub-pipelines are expanded, and every name is resolved to an index.
namespace magloom::host {

using SlotId = std::size_t;
using StepId = std::size_t;

/// The place of one artifact: a pipeline input, or a step's output.
struct Slot {
    std::string name;
    ArtifactType type;
    std::optional<StepId> producer;
};

struct Step {
    std::string name;  ///< "outer/inner" within a sub-pipeline.
    const StageType* stage = nullptr;
    std::vector<std::vector<SlotId>> inputs;  ///< In the order of the stage's input ports.
    std::vector<SlotId> outputs;              ///< In the order of its output ports.
    std::optional<SlotId> per;
    std::vector<std::vector<SlotId>> needs;  ///< The required inputs of the sub-pipelines around it.
    std::map<std::string, ParamValue> params;

    /// A new stage object with this step's parameters.
    std::unique_ptr<Stage> instantiate() const;
    /// Every slot whose artifact the step is given.
    std::vector<SlotId> sources() const;
    /// False if the step is to be skipped, because something that it cannot do without is absent.
    bool can_run(const std::function<bool(SlotId)>& is_present) const;
};

struct ParamTarget {
    StepId step;
    std::string param;
    auto operator<=>(const ParamTarget&) const = default;
};

/// A name under which parameters can be set: a flag, or the "STEP.PARAM" of --set.
struct Setting {
    std::string name;
    std::string help;
    std::vector<ParamTarget> targets;
    std::optional<ParamValue> switch_value;

    /// Each is kept once. Nested pipelines would otherwise multiply them at every level.
    void add_targets(const std::vector<ParamTarget>& more);
};

struct Plan {
    std::string name;
    std::filesystem::path file;
    std::string description;
    std::vector<InputSpec> inputs;  ///< Input i fills slot i.
    std::vector<Setting> options;
    std::vector<Setting> parameters;
    std::vector<Step> steps;
    std::vector<Slot> slots;

    /// The declaration of the first parameter that the setting reaches.
    const Parameter& declaration(const Setting& setting) const;
    /// Throws UsageError if any of those parameters refuses the value.
    void apply(const Setting& setting, const ParamValue& value);
    /// As apply(), for a value as it is typed. "auto" unsets a parameter that has no default.
    void apply_text(const Setting& setting, const std::string& text);
    /// Empty for "auto".
    std::optional<ParamValue> value(const Setting& setting) const;
};

}  // namespace magloom::host
