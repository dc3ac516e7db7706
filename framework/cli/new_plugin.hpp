#pragma once

#include <filesystem>

namespace magloom::host {

/// Writes a plugin project, named after the new folder, from the SDK's template. Returns what to do next.
std::string write_plugin_project(const std::filesystem::path& folder);

}  // namespace magloom::host
