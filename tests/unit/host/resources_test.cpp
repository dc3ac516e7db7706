#include "run/resources.hpp"

#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

TEST_CASE("the tightest limit of a cgroup and its ancestors holds") {
    const test::TempDir root;
    root.write("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    const unsigned all_threads = host::allowed_threads(root.path());
    root.write("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
    root.write("sys/fs/cgroup/slurm/job_7/memory.max", "5000000\n");
    root.write("sys/fs/cgroup/slurm/memory.max", "9000000\n");
    root.write("sys/fs/cgroup/slurm/job_8/memory.max", "1000000\n");
    CHECK(host::allowed_memory(root.path()) == 5'000'000);
    CHECK(host::allowed_threads(root.path()) == all_threads);
    root.write("sys/fs/cgroup/slurm/job_7/cpu.max", "50000 100000\n");
    CHECK(host::allowed_threads(root.path()) == 1);
}

TEST_CASE("version 1 of cgroups has a tree for each controller") {
    const test::TempDir root;
    root.write("proc/self/cgroup", "5:memory:/job\n3:cpu,cpuacct:/job\n");
    const unsigned all_threads = host::allowed_threads(root.path());
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
    CHECK(host::allowed_memory(root.path()) == 5'000'000);
    CHECK(host::allowed_threads(root.path()) == all_threads);
    root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "100000\n");
    CHECK(host::allowed_threads(root.path()) == 1);
}
