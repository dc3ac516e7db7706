#include "run/recipe.hpp"

#include <dlfcn.h>
#include <sys/stat.h>

#include <set>

#include "magloom/io/input_file.hpp"
#include "run/digest.hpp"

namespace magloom::host {
namespace {

namespace fs = std::filesystem;

const std::string& code_digest(const fs::path& file) {
    static std::map<fs::path, std::string> known;
    std::string& digest = known[file];
    if (digest.empty()) digest = digest_of_file(file);
    return digest;
}

fs::path sdk_library() {
    Dl_info found{};
    dladdr(reinterpret_cast<void*>(&stored_size), &found);
    return found.dli_fname;
}

/// The change time is there because, unlike the modification time, no program can set it back.
std::string file_identity(const fs::path& file) {
    struct stat status{};
    stat(file.c_str(), &status);
    return fmt::format("{} {} {} {}.{} {}.{}\n", fs::absolute(file).string(), status.st_size, status.st_ino,
                       status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace

std::optional<Recipe> recipe_of(const Step& step, std::uint64_t seed, const std::vector<SlotKey>& slot_keys) {
    for (const SlotId slot : step.sources()) {
        if (!slot_keys[slot]) return std::nullopt;
    }
    Recipe recipe{{"the stage", step.stage->name + " as " + step.name},
                  {"the plugin", code_digest(step.stage->plugin_file)},
                  {"magloom", MAGLOOM_VERSION " " + code_digest(sdk_library())},
                  {"the seed", std::to_string(seed)},
                  {"'per'", step.per ? *slot_keys[*step.per] : ""}};
    const auto stage = step.instantiate();
    for (const Parameter* param : stage->signature.params) {
        std::string& text = recipe["parameter '" + param->name + "'"];
        if (!param->value) continue;
        const auto* list = std::get_if<std::vector<std::string>>(&*param->value);
        text = Digest().add(list ? join(*list, std::string_view("\0", 1)) : to_text(*param->value)).hex();
    }
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
        std::string& text = recipe["input '" + stage->signature.inputs[i]->name + "'"];
        for (const SlotId slot : step.inputs[i]) text += *slot_keys[slot] + " ";
    }
    return recipe;
}

std::string output_key(const Recipe& recipe, const std::string& port) {
    Digest digest;
    for (const auto& [name, value] : recipe) digest.add(name).add("=").add(value).add("\n");
    return digest.add(port).hex();
}

SlotKey paths_key(const Paths& paths) {
    Digest digest;
    for (const std::string& path : paths.files) {
        if (is_stream(path)) return std::nullopt;
        if (!fs::is_directory(path)) {
            digest.add(file_identity(path));
            continue;
        }
        std::set<fs::path> files;
        for (const auto& entry : fs::directory_iterator(path)) {
            if (!entry.is_directory()) files.insert(entry.path());
        }
        for (const fs::path& file : files) digest.add(file_identity(file));
    }
    return digest.add(join(paths.files, "\n")).add(join(paths.samples, "\n")).hex();
}

std::string what_changed(const Recipe& before, const Recipe& now) {
    std::vector<std::string> changed;
    for (const auto& [name, value] : now) {
        if (!before.contains(name) || before.at(name) != value) changed.push_back(name);
    }
    return changed.empty() ? "" : join(changed, " and ") + " changed";
}

}  // namespace magloom::host
