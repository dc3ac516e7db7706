#include "run/resources.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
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
std::vector<fs::path> cgroup_folders() {
    std::vector<fs::path> folders;
    std::ifstream memberships("/proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                             std::getline(memberships, controllers, ':') &&
                                             std::getline(memberships, group);) {
        folders.push_back(fs::path("/sys/fs/cgroup") / controllers);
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

}  // namespace

unsigned allowed_threads() {
    cpu_set_t mask;
    std::int64_t threads =
        sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : std::thread::hardware_concurrency();
    for (const fs::path& folder : cgroup_folders()) {
        std::vector<std::int64_t> quota;  // Microseconds, then the period that they are allowed in.
        for (const char* file : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
            std::ranges::copy(numbers_in(folder / file), std::back_inserter(quota));
        }
        if (quota.size() == 2 && quota[0] > 0) threads = std::min(threads, (quota[0] + quota[1] - 1) / quota[1]);
    }
    return static_cast<unsigned>(std::max<std::int64_t>(threads, 1));
}

std::uint64_t allowed_memory() {
    std::uint64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
    for (const fs::path& folder : cgroup_folders()) {
        for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
            for (const auto limit : numbers_in(folder / file)) bytes = std::min<std::uint64_t>(bytes, limit);
        }
    }
    return bytes;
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
