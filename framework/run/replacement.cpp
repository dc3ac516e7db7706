#include "run/replacement.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/output_file.hpp"

namespace magloom::host {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
    const fs::file_status status = fs::symlink_status(path);
    return fs::exists(status) && !fs::is_directory(status);
}

void move(const std::string& name, const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::create_directories((to / name).parent_path(), error);
    if (!error) fs::rename(from / name, to / name, error);
    if (error) throw InputError("{}: cannot be moved to {}: {}", (from / name).string(), to.string(), error.message());
}

void move_all(const fs::path& from, const fs::path& to) {
    for (const std::string& name : files_below(from)) {
        if (name != kRunFile) move(name, from, to);
    }
    if (is_file(from / kRunFile)) move(kRunFile, from, to);
}

template <class Names>
void remove_emptied_folders(const fs::path& root, const Names& names) {
    std::set<fs::path> folders;
    for (const std::string& name : names) folders.insert(fs::path(name).parent_path());
    folders.erase("");
    for (const fs::path& folder : folders) rmdir((root / folder).c_str());
}

}  // namespace

std::vector<std::string> files_below(const fs::path& folder) {
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (is_file(entry)) names.push_back(entry.path().lexically_relative(folder));
    }
    std::ranges::sort(names);
    return names;
}

Replacement::Replacement(fs::path root, const fs::path& work)
    : root_(std::move(root)), staging_(work / "staging"), aside_(work / "earlier"), journal_(work / "incoming") {}

void Replacement::carry_out(const std::set<std::string>& earlier) const {
    std::string journal;
    for (const std::string& name : files_below(staging_)) journal += name + '\0';
    write_file(journal_, journal);

    if (earlier.contains(kRunFile)) move(kRunFile, root_, aside_);
    fs::create_directory(aside_);
    for (const std::string& name : earlier) {
        if (is_file(root_ / name)) move(name, root_, aside_);
    }
    move_all(staging_, root_);
    remove_emptied_folders(root_, earlier);
}

// It may itself be cut short at any point, and begun again.
void Replacement::undo() const {
    std::ifstream journal(journal_);
    if (!journal) refuse_reading(journal_);
    std::vector<std::string> incoming;
    for (std::string name; std::getline(journal, name, '\0'); incoming.push_back(name)) {
        if (!is_file(staging_ / name) && is_file(root_ / name)) move(name, root_, staging_);
    }
    move_all(aside_, root_);
    remove_emptied_folders(root_, incoming);
}

void Replacement::clear() const {
    if (fs::exists(aside_) && is_file(staging_ / kRunFile)) undo();
    for (const fs::path& leftover : {aside_, staging_, journal_}) fs::remove_all(leftover);
}

}  // namespace magloom::host
