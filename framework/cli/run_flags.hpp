#pragma once

#include <CLI/CLI.hpp>

#include "run/resources.hpp"
#include "run/run.hpp"

// Defined in the header, so that CLI11, which is slow to compile, is compiled once.
namespace magloom::host {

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
        command.add_flag_callback("-v,--verbose", [this] { request.least_shown = LogLevel::debug; }, "Log more.");
    }
};

}  // namespace magloom::host
