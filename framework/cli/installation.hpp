#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plugins/catalog.hpp"

/// Where the rest of magloom is. It is found from the program's own place, so an installed tree can be moved.
namespace magloom::host {

std::filesystem::path installation_prefix();
std::filesystem::path data_directory();

/// Searches the given folders, then those in MAGLOOM_PLUGIN_PATH, then the shipped plugins.
Catalog installed_catalog(const std::vector<std::string>& plugin_directories);

}  // namespace magloom::host
