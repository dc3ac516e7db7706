#include "run/output_directory.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "json.hpp"
#include "magloom/error.hpp"
#include "magloom/io/output_file.hpp"

namespace magloom::host {
namespace {

namespace fs = std::filesystem;

bool make_folder(const fs::path& folder) {
    std::error_code error;
    const bool created = fs::create_directories(folder, error);
    if (error) throw InputError("{}: cannot make this folder: {}", folder.string(), error.message());
    return created;
}

bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

bool stays_inside(const fs::path& name) {
    return name.is_relative() && std::ranges::none_of(name, [](const fs::path& part) { return part == ".."; });
}

bool matches(const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

OutputDirectory::OutputDirectory(const fs::path& root, const std::vector<std::string>& result_names)
    : root_(root), created_(make_folder(root)), lock_(root), work_(root / ".magloom"), replacement_(root, work_) {
    if (lock_.is_held_by_another()) throw InputError("{}: another run is writing into this folder", root.string());
    replacement_.clear();
    adopt_results(result_names);
    check_free(kRunFile);
    fs::remove_all(scratch());
    make_folder(staging());
    make_folder(scratch());
}

OutputDirectory::~OutputDirectory() {
    try {
        replacement_.clear();
    } catch (const std::exception&) {
        return;  // The next run tries again, and reports what stands in the way.
    }
    // These go only if they are empty.
    std::error_code ignored;
    fs::remove(scratch(), ignored);
    fs::remove(checkpoints(), ignored);
    fs::remove(work_, ignored);
    if (created_) fs::remove(root_, ignored);
}

void OutputDirectory::adopt_results(const std::vector<std::string>& result_names) {
    if (!fs::is_regular_file(root_ / kRunFile)) return;
    const Json json = Json::parse(std::ifstream(root_ / kRunFile), nullptr, false);
    if (!json.is_object() || !json.contains("magloom") || !json.contains("files")) return;
    earlier_files_.insert(kRunFile);
    const auto adopt = [&](const Json& result) {
        std::vector<std::string> others;
        for (const Json& entry : result) {
            const std::string name = entry.is_string() ? entry : "";
            if (name.empty() || !stays_inside(name) || !is_taken(root_ / name)) continue;
            const auto pattern =
                std::ranges::find_if(result_names, [&](const auto& each) { return matches(each, name); });
            if (pattern != result_names.end()) {
                earlier_files_.insert(name);
                if (pattern->starts_with('*')) collected_files_.insert(name);
            } else {
                others.push_back(name);
            }
        }
        if (2 * others.size() > result.size()) {
            kept_results_.insert(others);
        } else {
            earlier_files_.insert(others.begin(), others.end());
        }
    };
    adopt(json["files"]);
    for (const Json& result : json.value("kept_results", Json::array())) adopt(result);
}

std::vector<std::string> OutputDirectory::collected_files_that_stay() const {
    std::vector<std::string> names;
    std::ranges::copy_if(collected_files_, std::back_inserter(names),
                         [&](const std::string& name) { return !is_taken(staging() / name); });
    return names;
}

std::set<std::vector<std::string>> OutputDirectory::kept_results() const {
    auto results = kept_results_;
    if (auto names = collected_files_that_stay(); !names.empty()) results.insert(std::move(names));
    return results;
}

void OutputDirectory::check_free(const std::string& name) const {
    const fs::path file = root_ / name;
    const bool is_ours = earlier_files_.contains(name) && !fs::is_directory(file);
    const bool is_blocked = is_taken(file.parent_path()) && !fs::is_directory(file.parent_path());
    if (is_blocked || (is_taken(file) && !is_ours)) {
        throw InputError("{}: is in the way, and no earlier run wrote it; move it, or choose another output folder",
                         (is_blocked ? file.parent_path() : file).string());
    }
}

std::vector<std::string> OutputDirectory::strangers(const std::string& pattern) const {
    std::vector<std::string> files;
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator((root_ / pattern).parent_path(), missing)) {
        const std::string name = fs::path(pattern).parent_path() / entry.path().filename();
        if (matches(pattern, name) && !earlier_files_.contains(name)) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

void OutputDirectory::check_not_replaced(const fs::path& input) const {
    const fs::path root = fs::canonical(root_);
    const auto check = [&](const fs::path& file) {
        std::error_code not_on_disk;
        const fs::path real = fs::canonical(file == "-" ? "/dev/stdin" : file, not_on_disk);
        if (!earlier_files_.contains(real.lexically_relative(root))) return;
        throw InputError("{}: is an input, and this run would replace it; choose another output folder", file.string());
    };
    check(input);
    // The output folder itself may be an input, such as an assembler's folder, and its results are not read.
    if (!fs::is_directory(input) || fs::equivalent(input, root)) return;
    for (const auto& entry : fs::directory_iterator(input)) check(entry.path());
}

void OutputDirectory::commit(const std::string& run_json) {
    for (const std::string& name : staged_files()) check_free(name);
    for (const std::string& name : collected_files_that_stay()) earlier_files_.erase(name);
    write_file(staging() / kRunFile, run_json);
    // What remains is over in a moment.
    for (const int interruption : {SIGINT, SIGTERM, SIGHUP}) std::signal(interruption, SIG_IGN);
    replacement_.carry_out(earlier_files_);
}

}  // namespace magloom::host
