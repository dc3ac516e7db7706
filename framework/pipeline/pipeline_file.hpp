#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "magloom/param.hpp"
#include "pipeline/problems.hpp"

/// A pipeline as it is written, before any name in it is looked up. docs/writing-pipelines.md defines the format.
namespace magloom::host {

struct InputSpec {
    std::string name;
    std::string help;
    bool many = false;
    bool optional = false;
    std::string unless;  ///< Another input, which makes this one optional when it is given.
};

struct OptionSpec {
    std::string name;
    std::string help;
    std::vector<std::string> sets;  ///< "STEP.PARAM".
    std::optional<ParamValue> default_value;
    std::optional<ParamValue> switch_value;  ///< Makes the option a switch that sets this.
};

struct Wire {
    std::string name;                  ///< The port that is fed.
    std::vector<std::string> sources;  ///< "$input", "step" or "step.port".
};

struct StepSpec {
    std::string name;
    std::string use;
    std::vector<Wire> inputs;
    std::vector<std::pair<std::string, ParamValue>> params;
    std::string per;
};

struct PipelineFile {
    std::filesystem::path path;
    std::string description;
    std::vector<InputSpec> inputs;
    std::vector<OptionSpec> options;
    std::vector<StepSpec> steps;
    std::vector<Wire> outputs;
};

/// Throws UsageError if the file is not JSON. Otherwise returns what is sound in it, and notes the rest.
PipelineFile read_pipeline(const std::filesystem::path& path, Problems& problems);

}  // namespace magloom::host
