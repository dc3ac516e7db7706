#include "cli/new_plugin.hpp"

#include <fstream>
#include <sstream>

#include "cli/installation.hpp"
#include "magloom/io/output_file.hpp"
#include "pipeline/names.hpp"

namespace magloom::host {

namespace fs = std::filesystem;

std::string write_plugin_project(const fs::path& folder) {
    // The template is a working plugin of this name, so that it is compiled and linted like any other code.
    constexpr std::string_view kTemplateName = "myplugin";
    const std::string name = (folder / "").parent_path().filename();
    if (!is_plain_name(name)) throw UsageError("'{}' {}", name, kNameRule);
    if (fs::exists(folder) && !fs::is_empty(folder)) throw InputError("{}: exists already", folder.string());

    fs::create_directories(folder);
    for (const auto& entry : fs::directory_iterator(data_directory() / "template")) {
        std::string text = (std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str();
        for (auto at = text.find(kTemplateName); at != std::string::npos;
             at = text.find(kTemplateName, at + name.size())) {
            text.replace(at, kTemplateName.size(), name);
        }
        write_file(folder / entry.path().filename(), text);
    }
    return fmt::format(
        "Wrote the plugin '{}'. In {}, build and test it with:\n\n"
        "    cmake -S . -B build -DCMAKE_PREFIX_PATH={:?}\n"
        "    cmake --build build && ctest --test-dir build\n\nIts README.md goes on from there.\n",
        name, folder.string(), installation_prefix().string());
}

}  // namespace magloom::host
