#pragma once

#include <cstdint>

/// What the process may use, and what it has used.
namespace magloom::host {

/// The processors that the affinity mask and the cgroup's quota allow, as a scheduler such as Slurm sets them.
unsigned allowed_threads();
/// The least of the machine's memory, the cgroup's limit and the address-space limit.
std::uint64_t allowed_memory();

struct Usage {
    double seconds;  ///< From an arbitrary start.
    double cpu_seconds;
    std::uint64_t peak_bytes;  ///< Over the life of the process.
};
Usage usage_now();
std::uint64_t resident_bytes();

}  // namespace magloom::host
