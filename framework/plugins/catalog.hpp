#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "plugins/library.hpp"

namespace magloom::host {

/// Finds stages and pipelines by name. Stage "tsne.embed" lives in tsne.so, so only the plugins that are named load.
class Catalog {
public:
    /// Of two plugins with one name, that in the earlier folder is used.
    Catalog(std::vector<std::filesystem::path> plugin_directories, std::filesystem::path pipeline_directory);

    /// These throw UsageError, with a suggestion if a name is near.
    const StageType& stage(const std::string& name);
    const std::vector<StageType>& plugin(const std::string& name);
    /// `name` is a shipped pipeline's, or a path from `base` to a file.
    std::filesystem::path pipeline_file(const std::string& name, const std::filesystem::path& base = {}) const;

    std::vector<std::string> plugin_names() const;
    /// Those in subfolders too, as "examples/NAME".
    std::vector<std::string> pipeline_names() const;

private:
    std::vector<std::filesystem::path> plugin_directories_;
    std::filesystem::path pipeline_directory_;
    std::map<std::string, std::vector<StageType>> loaded_;
};

/// "plugin.stage", as against "name", "folder/name" or "file.json".
bool names_a_stage(const std::string& name);

}  // namespace magloom::host
