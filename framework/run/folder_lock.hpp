#pragma once

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <filesystem>

#include "magloom/io/descriptor.hpp"

namespace magloom::host {

/// Tries to lock a folder against other processes. The system releases it however this one ends.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder)
        : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
          error_(descriptor_.is_open() && flock(descriptor_.number(), LOCK_EX | LOCK_NB) == 0 ? 0 : errno) {}

    /// Neither is true on those cluster file systems that have no locks.
    bool is_held() const { return error_ == 0; }
    bool is_held_by_another() const { return error_ == EWOULDBLOCK; }

private:
    Descriptor descriptor_;
    int error_;
};

}  // namespace magloom::host
