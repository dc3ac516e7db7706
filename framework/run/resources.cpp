#include "run/resources.hpp"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace magloom::host {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's cgroup and of its ancestors, any of which may hold a limit. Version 1 of cgroups
/// has a tree for each controller.
std::vector<fs::path> cgroup_folders(const fs::path& root) {
    std::vector<fs::path> folders;
    std::ifstream memberships(root / "proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                             std::getline(memberships, controllers, ':') &&
                                             std::getline(memberships, group);) {
        folders.push_back(root / "sys/fs/cgroup" / controllers);
        for (const fs::path& part : fs::path(group).relative_path()) folders.push_back(folders.back() / part);
    }
    return folders;
}

/// The numbers at the start of a file; none if it is missing or says "max".
std::vector<std::int64_t> numbers_in(const fs::path& file) {
    std::ifstream stream(file);
    std::vector<std::int64_t> numbers;
    for (std::int64_t number = 0; stream >> number;) numbers.push_back(number);
    return numbers;
}

/// getrusage() would start from the peak of the program that launched this one.
std::uint64_t own_peak_bytes() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmHWM:")) return std::stoull(line.substr(line.find(':') + 1)) * 1024;
    }
    return 0;
}

/// What `ulimit -v` allows.
std::uint64_t address_space() {
    rlimit limit{};
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

}  // namespace

unsigned allowed_threads(const std::string& root) {
    constexpr std::uint64_t kBytesOfAThread = 64 << 20;  // Its stack and its buffers, with room to spare.
    cpu_set_t mask;
    std::int64_t threads =
        sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : std::thread::hardware_concurrency();
    threads = std::min<std::int64_t>(threads, address_space() / kBytesOfAThread);
    for (const fs::path& folder : cgroup_folders(root)) {
        std::vector<std::int64_t> quota;  // Microseconds, then the period that they are allowed in.
        for (const char* file : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
            quota.append_range(numbers_in(folder / file));
        }
        if (quota.size() == 2 && quota[0] > 0) threads = std::min(threads, (quota[0] + quota[1] - 1) / quota[1]);
    }
    return static_cast<unsigned>(std::max<std::int64_t>(threads, 1));
}

std::uint64_t allowed_memory(const std::string& root) {
    auto bytes = std::min<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), address_space());
    for (const fs::path& folder : cgroup_folders(root)) {
        for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
            for (const auto limit : numbers_in(folder / file)) bytes = std::min<std::uint64_t>(bytes, limit);
        }
    }
    return bytes;
}

// glibc gives each thread a heap, and reserves 64 MiB for it. One for each GiB keeps that to a sixteenth of the limit.
void fit_heaps_to_address_space() {
    if (const std::uint64_t gibibytes = address_space() >> 30; gibibytes < 1024) {
        mallopt(M_ARENA_MAX, static_cast<int>(gibibytes) + 1);
    }
}

const char* shortage_behind(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error)) {
        return "out of memory; allow the job more (see ulimit -v), or use fewer threads with -t";
    }
    // oneTBB and std::thread word the same failure differently.
    const auto* system_error = dynamic_cast<const std::system_error*>(&error);
    if (std::strstr(error.what(), "pthread_create has failed") ||
        (system_error && system_error->code() == std::errc::resource_unavailable_try_again)) {
        return "out of memory or processes for another thread; allow the job more (see ulimit -v and -u), or use fewer "
               "threads with -t";
    }
    return nullptr;
}

Usage usage_now() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const auto in_seconds = [](timeval time) { return static_cast<double>(time.tv_sec) + time.tv_usec * 1e-6; };
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    return {now.count(), in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime), own_peak_bytes()};
}

std::uint64_t resident_bytes() {
    const auto pages = numbers_in("/proc/self/statm");
    return pages.size() < 2 ? 0 : pages[1] * sysconf(_SC_PAGESIZE);
}

}  // namespace magloom::host
