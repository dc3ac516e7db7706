#include "cli/installation.hpp"

#include <cstdlib>
#include <sstream>

namespace magloom::host {

namespace fs = std::filesystem;

fs::path installation_prefix() { return fs::canonical("/proc/self/exe").parent_path().parent_path(); }

fs::path data_directory() { return installation_prefix() / MAGLOOM_DATA_DIR; }

Catalog installed_catalog(const std::vector<std::string>& plugin_directories) {
    std::vector<fs::path> directories(plugin_directories.begin(), plugin_directories.end());
    const char* const variable = std::getenv("MAGLOOM_PLUGIN_PATH");
    std::istringstream list(variable ? variable : "");
    for (std::string directory; std::getline(list, directory, ':');) {
        if (!directory.empty()) directories.emplace_back(directory);
    }
    directories.push_back(installation_prefix() / MAGLOOM_PLUGIN_DIR);
    return {directories, data_directory() / "pipelines"};
}

}  // namespace magloom::host
