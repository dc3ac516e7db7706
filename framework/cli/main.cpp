#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "cli/describe.hpp"
#include "cli/installation.hpp"
#include "cli/new_plugin.hpp"
#include "cli/schema.hpp"
#include "pipeline/planner.hpp"
#include "run/resources.hpp"
#include "run/run.hpp"

namespace magloom::host {
namespace {

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

/// The flags that every pipeline has.
struct RunFlags {
    std::string pipeline;
    std::vector<std::string> plugin_directories;
    std::vector<std::string> assignments;
    RunRequest request;

    void add_plugin_flag(CLI::App& command) {
        command.add_option("--plugin-dir", plugin_directories, "Look for plugins here first; may be repeated.")
            ->check(CLI::ExistingDirectory.description(""))
            ->type_name("DIR")
            ->allow_extra_args(false);
    }

    void add_to(CLI::App& command) {
        request.threads = allowed_threads();
        request.memory_limit = allowed_memory();
        command.option_defaults()->group("Running");
        command.add_option("PIPELINE", pipeline, "A name from 'magloom list', or a JSON file.")->type_name("");
        command.add_option("-o,--output", request.output_directory, "The folder for the result.")->type_name("DIR");
        command.add_option("-t,--threads", request.threads, "Default: all that the job is allowed.")
            ->check(CLI::Range(1, 1024).description(""))
            ->type_name("N");
        command.add_option("--memory", request.memory_limit, "Such as 16G. Default: all that the job is allowed.")
            ->transform(CLI::AsSizeValue(false).description(""))
            ->type_name("SIZE");
        command.add_option("--seed", request.seed, "Default: 1.")
            ->check(CLI::NonNegativeNumber.description(""))
            ->type_name("N");
        command.add_option("--set", assignments, "Set any parameter of any step; may be repeated.")
            ->type_name("STEP.PARAM=VALUE")
            ->allow_extra_args(false);
        command.add_flag("--resume", request.checkpoints.resume, "Reuse what an earlier run into DIR has computed.");
        command.add_flag_callback(
            "--no-checkpoints", [this] { request.checkpoints.save = false; }, "Save nothing for --resume.");
        command
            .add_option("--scratch", request.scratch_directory,
                        "For temporary files. Default: within the output folder.")
            ->type_name("DIR");
        add_plugin_flag(command);
        command.add_flag_callback(
            "-q,--quiet", [this] { request.least_shown = LogLevel::warning; }, "Log warnings only.");
        command.add_flag_callback(
            "-v,--verbose", [this] { request.least_shown = LogLevel::debug; }, "Log more.");
    }
};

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

/// A pipeline's flags are known only once it is loaded, so the words after "run" are parsed a second time.
void run_command(const RunFlags& flags, const std::vector<std::string>& command) {
    Catalog catalog = installed_catalog(flags.plugin_directories);
    Problems problems;
    Plan plan = make_plan(flags.pipeline, catalog, problems);
    auto request = PipelineCommand(plan, problems).parse({command.begin() + 2, command.end()});
    if (!request) return;
    problems.throw_if_any();
    request->command = command;
    run_pipeline(plan, *request);
}

Plan checked_plan(const std::string& pipeline, Catalog& catalog) {
    Problems problems;
    Plan plan = make_plan(pipeline, catalog, problems);
    const PipelineCommand only_to_check_the_flags(plan, problems);
    problems.throw_if_any();
    return plan;
}

int dispatch(int argc, char** argv) {
    CLI::App app("Sorts metagenomic reads and contigs into genomes.", "magloom");
    app.set_version_flag("--version", "magloom " MAGLOOM_VERSION);
    app.footer("Start with 'magloom list', and then 'magloom run PIPELINE --help'.");
    app.require_subcommand(0, 1);
    RunFlags flags;
    std::string name;
    bool dot = false;

    auto* run = app.add_subcommand("run", "Run a pipeline.")->allow_extras();
    run->set_help_flag();
    flags.add_to(*run);
    bool run_help = false;
    run->add_flag("-h,--help", run_help, "With PIPELINE, show its own inputs and settings too.");
    auto* list = app.add_subcommand("list", "List the pipelines and stages.");
    auto* describe = app.add_subcommand("describe", "Show what a stage or pipeline takes and gives.");
    describe->add_option("NAME", name, "A stage, a pipeline, or a JSON file.")->required();
    describe->add_flag("--dot", dot, "Draw a pipeline's wiring, for Graphviz.");
    auto* check = app.add_subcommand("check", "Find the mistakes in a pipeline without running it.");
    check->add_option("PIPELINE", name, "A pipeline, or a JSON file.")->required();
    auto* new_plugin = app.add_subcommand("new-plugin", "Start a plugin project in a new folder.");
    new_plugin->add_option("NAME", name, "Of the plugin and its folder.")->required();
    auto* generate = app.add_subcommand("generate", "Print the reference manual, or the JSON Schema of pipelines.");
    generate->add_option("WHAT", name)->required()->check(CLI::IsMember({"reference", "schema"}));
    for (auto* command : {list, describe, check, generate}) flags.add_plugin_flag(*command);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    }

    if (app.get_subcommands().empty() || (*run && flags.pipeline.empty())) {
        (run_help ? std::cout : std::cerr) << app.help();
        return run_help ? 0 : kBadUsage;
    }
    Catalog catalog = installed_catalog(flags.plugin_directories);
    if (*run) run_command(flags, {argv, argv + argc});
    if (*list) std::cout << list_everything(catalog);
    if (*describe && names_a_stage(name) && !dot) {
        std::cout << describe_stage(catalog.stage(name));
    } else if (*describe) {
        std::cout << (dot ? draw_pipeline : describe_pipeline)(checked_plan(name, catalog));
    }
    if (*check) std::cout << fmt::format("{}: {} steps, no mistakes\n", name, checked_plan(name, catalog).steps.size());
    if (*new_plugin) std::cout << write_plugin_project(name);
    if (*generate) std::cout << (name == "schema" ? pipeline_schema : reference_manual)(catalog);
    return 0;
}

int fail(const std::exception& error, int status) {
    std::cerr << "magloom: error: " << error.what() << '\n';
    return status;
}

}  // namespace
}  // namespace magloom::host

int main(int argc, char** argv) {
    using namespace magloom::host;
    std::signal(SIGXFSZ, SIG_IGN);  // So that a file-size limit is reported like a full disk.
    try {
        return dispatch(argc, argv);
    } catch (const CLI::Error& error) {
        return fail(error, kBadUsage);
    } catch (const magloom::UsageError& error) {
        return fail(error, kBadUsage);
    } catch (const std::exception& error) {
        return fail(error, kBadInput);
    }
}
