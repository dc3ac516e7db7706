// Loaded with LD_PRELOAD. It counts the calls that change a file system, and FAULT strikes at call number FAULT_AT:
// a signal's number, "refusal" for one call that fails, or "full" for a disk that has no room from then on.
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

bool fails(bool needs_room) {
    static std::atomic<int> calls = 0;
    const char* const fault = std::getenv("FAULT");
    const char* const strikes_at = std::getenv("FAULT_AT");
    if (!fault || !strikes_at) return false;
    const int past = ++calls - std::atoi(strikes_at);
    if (past == 0) syscall(SYS_write, 2, "struck\n", 7);
    if (std::strcmp(fault, "full") == 0) return errno = ENOSPC, needs_room && past >= 0;
    if (std::strcmp(fault, "refusal") == 0) return errno = EACCES, past == 0;
    if (past == 0) std::raise(std::atoi(fault));
    return false;
}

template <class... Args>
int change(bool needs_room, long call, Args... args) {
    return fails(needs_room) ? -1 : static_cast<int>(syscall(call, args...));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
ssize_t write(int file, const void* bytes, std::size_t size) {
    return file > 2 && fails(true) ? -1 : syscall(SYS_write, file, bytes, size);
}
int mkdir(const char* path, mode_t mode) noexcept { return change(true, SYS_mkdir, path, mode); }
int rename(const char* from, const char* to) noexcept { return change(false, SYS_rename, from, to); }
int rmdir(const char* path) noexcept { return change(false, SYS_rmdir, path); }
int unlinkat(int folder, const char* path, int flags) noexcept {
    return change(false, SYS_unlinkat, folder, path, flags);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
