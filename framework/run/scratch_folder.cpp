#include "run/scratch_folder.hpp"

#include <sys/utsname.h>

#include <cstring>
#include <fstream>

#include "magloom/error.hpp"

namespace magloom::host {
namespace {

namespace fs = std::filesystem;

/// A file that tells a run's folder from a user's. It names the machine, since a lock may not show on another.
std::string marker() {
    utsname system{};
    uname(&system);
    return fmt::format("magloom-scratch-on-{}", system.nodename);
}

void remove_abandoned(const fs::path& parent) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(parent, ignored)) {
        const fs::path& folder = entry.path();
        if (!folder.filename().string().starts_with("magloom-") || !fs::exists(folder / marker(), ignored)) continue;
        if (const FolderLock lock(folder); lock.is_held()) fs::remove_all(folder, ignored);
    }
}

fs::path make_folder_in(const fs::path& parent) {
    remove_abandoned(parent);
    std::string name = parent / "magloom-XXXXXX";
    if (mkdtemp(name.data())) return name;
    throw InputError("{}: cannot hold temporary files: {}", parent.string(), std::strerror(errno));
}

}  // namespace

// The marker comes after the lock, so that no other run finds the one without the other.
ScratchFolder::ScratchFolder(const fs::path& parent) : path_(make_folder_in(parent)), lock_(path_) {
    if (lock_.is_held()) std::ofstream(path_ / marker()).close();
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace magloom::host
