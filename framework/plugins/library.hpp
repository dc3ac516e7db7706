#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "magloom/plugin.hpp"

namespace magloom::host {

/// A stage that a loaded plugin offers.
struct StageType {
    std::string name;  ///< "PLUGIN.STAGE".
    std::string help;
    std::unique_ptr<Stage> (*create)();
    std::unique_ptr<Stage> prototype;  ///< Never run: it shows what the stage declares.
    std::string plugin_version;
    std::filesystem::path plugin_file;

    const StageSignature& signature() const { return prototype->signature; }
};

/// Loads a plugin for the rest of the process. Throws UsageError, naming the file, if it cannot be used.
std::vector<StageType> load_plugin(const std::filesystem::path& file);

}  // namespace magloom::host
