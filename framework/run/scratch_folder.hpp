#pragma once

#include <filesystem>

#include "run/folder_lock.hpp"

namespace magloom::host {

/// A new folder for one run's temporary files, which is removed with the object. Many runs may share the parent.
class ScratchFolder {
public:
    /// First removes the folders that killed runs on this machine left in `parent`.
    explicit ScratchFolder(const std::filesystem::path& parent);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    FolderLock lock_;
};

}  // namespace magloom::host
