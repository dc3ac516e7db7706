#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <mutex>

#include "cli/describe.hpp"
#include "cli/installation.hpp"
#include "cli/new_plugin.hpp"
#include "cli/pipeline_command.hpp"
#include "cli/schema.hpp"

namespace magloom::host {
namespace {

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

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
    // The value of a flag that is not yet known would be taken for the pipeline.
    if (const auto unknown = run->remaining(); !unknown.empty() && unknown[0] == argv[2]) {
        throw UsageError("name the pipeline first: magloom run PIPELINE {} ...; 'magloom list' names them", unknown[0]);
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
    if (!std::cout.flush()) throw InputError("standard output cannot be written");
    return 0;
}

int fail(const std::exception& error, int status) {
    const char* const shortage = shortage_behind(error);
    std::cerr << "magloom: error: " << (shortage ? shortage : error.what()) << '\n';
    return status;
}

/// oneTBB's threads start one another, where nothing can catch a failure.
void report_shortage_in_any_thread() {
    static const std::terminate_handler usual = std::set_terminate([] {
        static std::mutex first_to_fail;
        first_to_fail.lock();
        try {
            if (std::current_exception()) throw;
        } catch (const std::exception& error) {
            if (shortage_behind(error)) std::_Exit(fail(error, kBadInput));
        } catch (...) {
            usual();
        }
        usual();
    });
}

}  // namespace
}  // namespace magloom::host

int main(int argc, char** argv) {
    using namespace magloom::host;
    std::signal(SIGXFSZ, SIG_IGN);  // So that a file-size limit is reported like a full disk.
    fit_heaps_to_address_space();
    report_shortage_in_any_thread();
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
