#pragma once

#include <iostream>

#include "cli/describe.hpp"
#include "cli/run_flags.hpp"
#include "pipeline/planner.hpp"

namespace magloom::host {

/// The command line of one pipeline, whose inputs and options are flags.
class PipelineCommand {
public:
    PipelineCommand(Plan& plan, Problems& problems)
        : plan_(plan), problems_(problems), app_(plan.description, "magloom run") {
        flags_.add_to(app_);
        flags_.request.inputs.resize(plan.inputs.size());
        for (std::size_t i = 0; i < plan.inputs.size(); ++i) {
            guard_name(plan.inputs[i].name, [&] { add_input(plan.inputs[i], flags_.request.inputs[i]); });
        }
        for (const Setting& option : plan.options) guard_name(option.name, [&] { add_option(option); });
        app_.allow_extras();
    }

    /// Sets the plan's parameters, and notes every mistake. Empty if only help was asked for.
    std::optional<RunRequest> parse(const std::vector<std::string>& words) {
        try {
            app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
        } catch (const CLI::CallForHelp&) {
            problems_.throw_if_any();
            std::cout << app_.help();
            return std::nullopt;
        }
        if (const auto extras = app_.remaining(); !extras.empty())
            problems_.attempt("", [&] { refuse_extra(extras[0]); });
        for (const std::string& assignment : flags_.assignments) {
            problems_.attempt("--set " + assignment, [&] {
                const std::size_t equals = assignment.find('=');
                if (equals == std::string::npos) throw UsageError("the form is STEP.PARAM=VALUE");
                plan_.apply_text(find_named(plan_.parameters, assignment.substr(0, equals), "parameter"),
                                 assignment.substr(equals + 1));
            });
        }
        if (flags_.request.output_directory.empty())
            problems_.attempt("", [] { throw UsageError("-o DIR is required"); });
        if (constexpr std::uint64_t kLeastMemory = 1 << 20; flags_.request.memory_limit < kLeastMemory)
            problems_.attempt("--memory", [] { throw UsageError("is under 1M; give a unit, as in 16G"); });
        check_required_params(plan_, problems_);
        check_inputs(plan_, flags_.request, problems_);
        return flags_.request;
    }

private:
    template <class Add>
    void guard_name(const std::string& name, Add add) {
        problems_.attempt(plan_.file, [&] {
            if (app_.get_option_no_throw("--" + name))
                throw UsageError("the flag --{} is taken; choose another name", name);
            add();
        });
    }

    void add_input(const InputSpec& input, Paths& paths) {
        const std::string need = input.optional         ? " Optional."
                                 : input.unless.empty() ? ""
                                                        : " Or give --" + input.unless + ".";
        auto* flag = input.many ? app_.add_option("--" + input.name, paths.files, input.help + need)
                                : app_.add_option_function<std::string>(
                                      "--" + input.name, [&](const std::string& path) { paths.files = {path}; },
                                      input.help + need);
        flag->group("Inputs")->type_name("PATH");
    }

    void add_option(const Setting& option) {
        const std::string name = "--" + option.name;
        const Parameter& parameter = plan_.declaration(option);
        const bool is_off = parameter.kind == ParamKind::boolean && plan_.value(option) != ParamValue(true);
        if (option.switch_value || is_off) {
            const auto set = [=, this, &option] {
                problems_.attempt(name, [&] { plan_.apply(option, option.switch_value.value_or(true)); });
            };
            app_.add_flag_callback(name, set, option.help)->group("Settings");
            return;
        }
        const auto set = [=, this, &option](const std::string& text) {
            problems_.attempt(name, [&] { plan_.apply_text(option, text); });
        };
        const std::string help = fmt::format("{} [{}]", option.help, describe_values(parameter, plan_.value(option)));
        app_.add_option_function<std::string>(name, set, help)->group("Settings")->type_name("VALUE");
    }

    void refuse_extra(const std::string& word) const {
        std::vector<std::string> known;
        for (const CLI::Option* flag : app_.get_options()) known.push_back(flag->get_name());
        if (word.starts_with('-')) throw UsageError("{} has no flag {}{}", plan_.name, word, suggestion(word, known));
        throw UsageError("'{}' belongs to no flag; the one before it takes no more values", word);
    }

    Plan& plan_;
    Problems& problems_;
    CLI::App app_;
    RunFlags flags_;
};

}  // namespace magloom::host
