#include "cli/describe.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "pipeline/planner.hpp"

namespace magloom::host {
namespace {

/// Rows of a name, what it takes, and what it means.
struct Table {
    std::string title;
    std::vector<std::array<std::string, 3>> rows = {};
};

std::string as_text(const std::vector<Table>& tables) {
    std::string text;
    for (const Table& table : tables) {
        if (table.rows.empty()) continue;
        std::size_t width = 0;
        for (const auto& row : table.rows) width = std::max(width, row[0].size());
        text += fmt::format("\n{}s:\n", table.title);
        for (const auto& [name, kind, help] : table.rows) {
            text +=
                fmt::format("  {:<{}}  {}\n", name, width, kind.empty() ? help : fmt::format("{} [{}]", help, kind));
        }
    }
    return text;
}

std::string as_markdown(const std::vector<Table>& tables) {
    const auto cell = [](const std::string& text) {
        std::string escaped;
        for (const char letter : text)
            escaped.append(letter == '|' || letter == '<' || letter == '*' ? "\\" : "") += letter;
        return escaped;
    };
    std::string text = "\n| | name | takes | meaning |\n|---|---|---|---|\n";
    for (const Table& table : tables) {
        for (const auto& [name, kind, help] : table.rows) {
            text += fmt::format("| {} | `{}` | {} | {} |\n", table.title, name, cell(kind), cell(help));
        }
    }
    return text;
}

Table port_table(const std::string& title, const std::vector<Port*>& ports) {
    constexpr std::array kArities{"", ", optional", ", any number"};
    Table table{title};
    for (const Port* port : ports) {
        table.rows.push_back(
            {port->name, std::string(port->type.id) + kArities.at(static_cast<int>(port->arity)), port->help});
    }
    return table;
}

std::vector<Table> stage_tables(const StageSignature& signature) {
    Table params{"Parameter"};
    for (const Parameter* param : signature.params) {
        params.rows.push_back({param->name, describe_values(*param, param->value), param->help});
    }
    Table files{"File"};
    for (const ResultFile* file : signature.files) files.rows.push_back({file->name, "", file->help});
    return {port_table("Input", signature.inputs), port_table("Output", signature.outputs), params, files};
}

std::vector<Table> flag_tables(const Plan& plan) {
    Table inputs{"Input"};
    for (const InputSpec& input : plan.inputs) {
        const std::string need = input.optional         ? "optional"
                                 : input.unless.empty() ? "required"
                                                        : "or --" + input.unless;
        inputs.rows.push_back({"--" + input.name, (input.many ? "paths, " : "path, ") + need, input.help});
    }
    Table options{"Option"};
    for (const Setting& option : plan.options) {
        const std::string kind =
            option.switch_value ? "switch" : describe_values(plan.declaration(option), plan.value(option));
        options.rows.push_back({"--" + option.name, kind, option.help});
    }
    return {inputs, options};
}

/// Parts are meant to be used by other pipelines, and cannot be run alone.
std::vector<std::string> runnable_pipelines(const Catalog& catalog) {
    auto names = catalog.pipeline_names();
    std::erase_if(names, [](const std::string& name) { return name.starts_with("parts/"); });
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return !name.contains('/'); });
    return names;
}

std::string dot_string(const std::string& text) { return (std::ostringstream() << std::quoted(text)).str(); }

}  // namespace

std::string describe_values(const Parameter& parameter, const std::optional<ParamValue>& value) {
    constexpr std::array kKinds{"true or false", "integer", "number", "text", "texts"};
    constexpr double kUnbounded = 0x1p31 - 1;  // From here on, a bound is only that of the C++ type.
    std::string text =
        parameter.choices.empty() ? kKinds.at(static_cast<int>(parameter.kind)) : join(parameter.choices, " or ");
    if (parameter.min && *parameter.min > -kUnbounded) text += fmt::format(" from {}", *parameter.min);
    if (parameter.max && *parameter.max < kUnbounded) text += fmt::format(" up to {}", *parameter.max);
    if (!value) return text + (parameter.required ? ", required" : ", default auto");
    return text + ", default " + (to_text(*value).empty() ? "none" : to_text(*value));
}

std::string list_everything(Catalog& catalog) {
    Table pipelines{"Pipeline"};
    for (const std::string& name : runnable_pipelines(catalog)) {
        Problems left_for_check;
        pipelines.rows.push_back({name, "", read_pipeline(catalog.pipeline_file(name), left_for_check).description});
    }
    Table stages{"Stage"};
    Table unusable{"Unusable plugin"};
    for (const std::string& plugin : catalog.plugin_names()) {
        try {
            for (const StageType& stage : catalog.plugin(plugin)) stages.rows.push_back({stage.name, "", stage.help});
        } catch (const UsageError& error) {
            unusable.rows.push_back({plugin, "", error.what()});
        }
    }
    return as_text({pipelines, stages, unusable}).erase(0, 1);
}

std::string describe_stage(const StageType& stage) {
    return fmt::format("{}: {}\nFrom {}, version {}.\n{}", stage.name, stage.help, stage.plugin_file.string(),
                       stage.plugin_version, as_text(stage_tables(stage.signature())));
}

std::string describe_pipeline(const Plan& plan) {
    std::vector<Table> tables = flag_tables(plan);
    Table steps{"Step"};
    for (const Step& step : plan.steps) {
        steps.rows.push_back(
            {step.name, step.stage->name + (step.per ? ", per " + plan.slots[*step.per].name : ""), step.stage->help});
    }
    tables.push_back(steps);
    return fmt::format(
        "{}: {}\nFrom {}.\n{}\nAny parameter can be changed by --set STEP.PARAMETER=VALUE; "
        "'magloom describe STAGE' lists them.\n",
        plan.name, plan.description, plan.file.string(), as_text(tables));
}

std::string draw_pipeline(const Plan& plan) {
    std::string dot = fmt::format("digraph {} {{\n  node [shape=box];\n", dot_string(plan.name));
    for (const InputSpec& input : plan.inputs) {
        dot += fmt::format("  \"${0}\" [shape=note, label=\"--{0}\"];\n", input.name);
    }
    for (const Step& step : plan.steps) {
        dot += fmt::format("  \"{}\" [label={}];\n", step.name, dot_string(step.name + "\n" + step.stage->name));
        const auto draw_edge = [&](SlotId slot, const std::string& label, std::string_view style) {
            const Slot& source = plan.slots[slot];
            dot +=
                fmt::format("  \"{}\" -> \"{}\" [label=\"{}\", style={}];\n",
                            source.producer ? plan.steps[*source.producer].name : source.name, step.name, label, style);
        };
        for (std::size_t i = 0; i < step.inputs.size(); ++i) {
            for (const SlotId slot : step.inputs[i]) draw_edge(slot, step.stage->signature().inputs[i]->name, "solid");
        }
        if (step.per) draw_edge(*step.per, "per", "dashed");
    }
    return dot + "}\n";
}

std::string reference_manual(Catalog& catalog) {
    std::string text =
        "# Reference\n\nWritten by `magloom generate reference` from the declarations in the code.\n\n## Pipelines\n";
    for (const std::string& name : runnable_pipelines(catalog)) {
        Problems problems;
        const Plan plan = make_plan(name, catalog, problems);
        problems.throw_if_any();
        text += fmt::format("\n### {}\n\n{}\n{}", name, plan.description, as_markdown(flag_tables(plan)));
    }
    text += "\n## Stages\n";
    for (const std::string& plugin : catalog.plugin_names()) {
        for (const StageType& stage : catalog.plugin(plugin)) {
            text +=
                fmt::format("\n### {}\n\n{}\n{}", stage.name, stage.help, as_markdown(stage_tables(stage.signature())));
        }
    }
    return text;
}

}  // namespace magloom::host
