#pragma once

#include <cstdint>
#include <exception>
#include <string>

/// What the process may use, and what it has used.
namespace magloom::host {

/// The processors that the affinity mask and the cgroup's quota allow, as a scheduler such as Slurm sets them, and that
/// the address-space limit has room for. /proc and /sys are looked for under `root`.
unsigned allowed_threads(const std::string& root = "/");
/// The least of the machine's memory, the cgroup's limit and the address-space limit.
std::uint64_t allowed_memory(const std::string& root = "/");

/// Keeps malloc from spending a limited address space on room that it only reserves. Call it before any thread starts.
void fit_heaps_to_address_space();

/// What to tell the user if this error comes from a lack of memory or threads, or else null. It needs no memory.
const char* shortage_behind(const std::exception& error);

struct Usage {
    double seconds;  ///< From an arbitrary start.
    double cpu_seconds;
    std::uint64_t peak_bytes;  ///< Over the life of the process.
};
Usage usage_now();
std::uint64_t resident_bytes();

}  // namespace magloom::host
