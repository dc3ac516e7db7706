#include "run/output_directory.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>

#include "json.hpp"
#include "magloom/error.hpp"
#include "magloom/io/output_file.hpp"

namespace magloom::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunFile = "run.json";
/// Lists both results' files while one replaces the other, so that the next run can clear up after a kill.
constexpr const char* kJournal = "replacing.json";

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

}  // namespace

OutputDirectory::Lock::Lock(const fs::path& directory)
    : descriptor(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor < 0) throw InputError("{}: cannot be opened: {}", directory.string(), std::strerror(errno));
    // Some cluster file systems have no locks. Only a lock that another run holds is a reason to stop.
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        throw InputError("{}: another run is writing into this folder", directory.string());
    }
}

OutputDirectory::Lock::~Lock() { close(descriptor); }

OutputDirectory::OutputDirectory(const fs::path& root, const fs::path& scratch_parent,
                                 const std::vector<std::string>& result_names)
    : root_(root), created_(make_folder(root)), lock_(root), work_(root / ".magloom"), scratch_(work_ / "scratch") {
    adopt_results(root_ / kRunFile, result_names);
    adopt_results(work_ / kJournal, result_names);
    check_free(kRunFile);
    clear_work();
    make_folder(staging());
    make_folder(scratch_);
    if (scratch_parent.empty()) return;
    std::string name = scratch_parent / "magloom-XXXXXX";
    if (!mkdtemp(name.data())) {
        throw InputError("{}: cannot hold temporary files: {}", scratch_parent.string(), std::strerror(errno));
    }
    scratch_ = name;
}

OutputDirectory::~OutputDirectory() {
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);
    clear_work();
    // These go only if they are empty.
    fs::remove(checkpoints(), ignored);
    fs::remove(work_, ignored);
    if (created_) fs::remove(root_, ignored);
}

void OutputDirectory::clear_work() const {
    std::error_code ignored;
    for (const char* folder : {"staging", "scratch", "replaced"}) fs::remove_all(work_ / folder, ignored);
}

void OutputDirectory::adopt_results(const fs::path& listing, const std::vector<std::string>& result_names) {
    const Json json = Json::parse(std::ifstream(listing), nullptr, false);
    if (!json.is_object() || !json.contains("magloom") || !json.contains("files")) return;
    earlier_files_.insert(kRunFile);
    const auto adopt = [&](const Json& result) {
        std::vector<std::string> others;
        for (const Json& entry : result) {
            const std::string name = entry.is_string() ? entry : "";
            if (name.empty() || !stays_inside(name) || !is_taken(root_ / name)) continue;
            const auto matches = [&](const std::string& pattern) {
                return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
            };
            if (std::ranges::any_of(result_names, matches)) {
                earlier_files_.insert(name);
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

void OutputDirectory::check_free(const std::string& name) const {
    const fs::path file = root_ / name;
    const bool is_ours = earlier_files_.contains(name) && !fs::is_directory(file);
    const bool is_blocked = is_taken(file.parent_path()) && !fs::is_directory(file.parent_path());
    if (is_blocked || (is_taken(file) && !is_ours)) {
        throw InputError("{}: is in the way, and no earlier run wrote it; move it, or choose another output folder",
                         (is_blocked ? file.parent_path() : file).string());
    }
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

std::vector<std::string> OutputDirectory::staged_files() const {
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(staging())) {
        if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(staging()));
    }
    std::ranges::sort(names);
    return names;
}

void OutputDirectory::commit(const std::string& run_json) {
    std::vector<std::string> fresh = staged_files();
    for (const std::string& name : fresh) check_free(name);
    std::set<std::string> both = earlier_files_;
    both.erase(kRunFile);
    both.insert(fresh.begin(), fresh.end());
    write_file(staging() / kRunFile, run_json);
    write_file(staging() / kJournal,
               json_text({{"magloom", MAGLOOM_VERSION}, {"files", both}, {"kept_results", kept_results_}}));
    fs::create_directory(work_ / "replaced");
    fresh.emplace_back(kRunFile);

    // From here on there are only renames, which need no disk space and are over in a moment.
    for (const int interruption : {SIGINT, SIGTERM, SIGHUP}) std::signal(interruption, SIG_IGN);
    fs::rename(staging() / kJournal, work_ / kJournal);
    fs::remove(root_ / kRunFile);
    std::size_t moved = 0;
    for (const std::string& name : earlier_files_) {
        const fs::path file = root_ / name;
        if (!is_taken(file) || fs::is_directory(file)) continue;
        fs::rename(file, work_ / "replaced" / std::to_string(moved++));
        if (fs::path(name).has_parent_path()) rmdir(file.parent_path().c_str());
    }
    for (const std::string& name : fresh) {
        fs::create_directories((root_ / name).parent_path());
        fs::rename(staging() / name, root_ / name);
    }
    fs::remove(work_ / kJournal);
}

}  // namespace magloom::host
