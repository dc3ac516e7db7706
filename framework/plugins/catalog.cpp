#include "plugins/catalog.hpp"

#include <set>

#include "pipeline/names.hpp"

namespace magloom::host {

namespace fs = std::filesystem;

bool names_a_stage(const std::string& name) {
    return name.contains('.') && !name.contains('/') && !name.ends_with(".json");
}

Catalog::Catalog(std::vector<fs::path> plugin_directories, fs::path pipeline_directory)
    : plugin_directories_(std::move(plugin_directories)), pipeline_directory_(std::move(pipeline_directory)) {}

const std::vector<StageType>& Catalog::plugin(const std::string& name) {
    if (const auto found = loaded_.find(name); found != loaded_.end()) return found->second;
    std::vector<std::string> searched;
    for (const fs::path& directory : plugin_directories_) {
        const fs::path file = directory / (name + ".so");
        if (fs::exists(file)) return loaded_.emplace(name, load_plugin(file)).first->second;
        searched.push_back(directory);
    }
    throw UsageError("there is no plugin {}.so in {} (--plugin-dir adds a folder){}", name, join(searched),
                     suggestion(name, plugin_names()));
}

const StageType& Catalog::stage(const std::string& name) {
    return find_named(plugin(name.substr(0, name.find('.'))), name, "stage");
}

fs::path Catalog::pipeline_file(const std::string& name, const fs::path& base) const {
    if (fs::path shipped = pipeline_directory_ / (name + ".json"); fs::is_regular_file(shipped)) return shipped;
    if (fs::path file = base / name; fs::exists(file) && !fs::is_directory(file)) return file;
    throw UsageError("there is no pipeline or file '{}'{}", name, suggestion(name, pipeline_names()));
}

std::vector<std::string> Catalog::plugin_names() const {
    std::set<std::string> names;
    for (const fs::path& directory : plugin_directories_) {
        std::error_code missing;
        for (const auto& entry : fs::directory_iterator(directory, missing)) {
            if (entry.path().extension() == ".so") names.insert(entry.path().stem());
        }
    }
    return {names.begin(), names.end()};
}

std::vector<std::string> Catalog::pipeline_names() const {
    std::set<std::string> names;
    std::error_code missing;
    for (const auto& entry : fs::recursive_directory_iterator(pipeline_directory_, missing)) {
        fs::path name = entry.path().lexically_relative(pipeline_directory_);
        if (name.extension() == ".json" && name.stem().extension().empty()) names.insert(name.replace_extension());
    }
    return {names.begin(), names.end()};
}

}  // namespace magloom::host
