#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace magloom::host {

/// Tries to lock a folder against other processes. The system releases it however this one ends.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder)
        : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
          error_(descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0 ? 0 : errno) {}
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() {
        if (descriptor_ >= 0) close(descriptor_);
    }

    /// Neither is true on those cluster file systems that have no locks.
    bool is_held() const { return error_ == 0; }
    bool is_held_by_another() const { return error_ == EWOULDBLOCK; }

private:
    int descriptor_;
    int error_;
};

}  // namespace magloom::host
