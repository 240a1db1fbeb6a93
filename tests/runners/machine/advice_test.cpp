#include "runners/machine/advice.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

// A machine of two cores, as files.
class Machine : public testing::Test {
 protected:
  void set(const std::string& file, const std::string& line) const {
    put(root / file, line + "\n");
  }

  // "name (state)" for each condition that has advice.
  [[nodiscard]] std::vector<std::string> to_change(const runners::Load& load = {},
                                                   int threads = 2) const {
    std::vector<std::string> found;
    for (const auto& each :
         runners::advise(system::read_conditions({0, 1}, root.path()), load, threads, 2)) {
      if (!each.advice.empty()) found.push_back(each.name + " (" + each.state + ")");
    }
    return found;
  }

  TemporaryFolder root;
};

TEST_F(Machine, WhatCannotBeReadIsNeitherGoodNorBad) {
  for (const auto& each : runners::advise(system::read_conditions({0}, root.path()), {}, 1, 1)) {
    EXPECT_EQ(each.state.empty(), each.name != "threads") << each.name;
    EXPECT_THAT(each.advice, IsEmpty()) << each.name;
  }
}

TEST_F(Machine, AWellSetOneGetsNoAdvice) {
  set("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance");
  set("sys/devices/system/cpu/cpu7/cpufreq/scaling_governor", "powersave");
  set("sys/devices/system/cpu/intel_pstate/no_turbo", "1");
  set("sys/devices/system/cpu/smt/active", "0");
  set("sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never");
  set("proc/self/cgroup", "0::/");
  set("sys/fs/cgroup/cpu.max", "max 100000");
  EXPECT_THAT(to_change({0.01, 0}), IsEmpty());
}

TEST_F(Machine, EachSourceOfNoiseIsNamed) {
  set("sys/devices/system/cpu/cpu1/cpufreq/scaling_governor", "powersave");
  set("sys/devices/system/cpu/cpufreq/boost", "1");
  set("sys/devices/system/cpu/smt/active", "1");
  set("sys/kernel/mm/transparent_hugepage/enabled", "always madvise [never]");
  EXPECT_THAT(to_change({0.5, 0.05}, 4),
              ElementsAre("governor (powersave)", "boost (on)", "SMT (on)",
                          StartsWith("other load (50.0 %"), StartsWith("stolen time (5.0 %"),
                          "threads (4 on 2 cores)", "huge pages (never)"));
}

TEST_F(Machine, TheTightestQuotaAboveUsCountsInEitherKindOfCgroup) {
  set("proc/self/cgroup", "0::/pod/job");
  set("sys/fs/cgroup/pod/cpu.max", "150000 100000");
  set("sys/fs/cgroup/pod/job/cpu.max", "400000 100000");
  EXPECT_THAT(to_change(), ElementsAre("CPU quota (1.5 CPUs)"));
  EXPECT_THAT(to_change({}, 1), IsEmpty());

  set("proc/self/cgroup", "4:memory:/job\n3:cpu,cpuacct:/job");
  set("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
  set("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  EXPECT_THAT(to_change(), ElementsAre("CPU quota (0.5 CPUs)"));
}

TEST_F(Machine, AContainersMemoryLimitCountsInEitherKindOfCgroup) {
  const double physical = system::read_memory_limit(root.path());
  EXPECT_GT(physical, 1e8);
  set("proc/self/cgroup", "0::/pod/job");
  set("sys/fs/cgroup/pod/job/memory.max", "max");
  EXPECT_EQ(system::read_memory_limit(root.path()), physical);
  set("sys/fs/cgroup/pod/memory.max", "50000000");
  EXPECT_EQ(system::read_memory_limit(root.path()), 5e7);

  set("proc/self/cgroup", "4:memory:/job");
  set("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_EQ(system::read_memory_limit(root.path()), physical);
  set("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "70000000");
  EXPECT_EQ(system::read_memory_limit(root.path()), 7e7);
}

TEST_F(Machine, OnlyTheWorkersCpusCountAsLoad) {
  set("proc/stat",
      "cpu  9 9 9 9 9 9 9 9 0 0\ncpu0 9 9 9 9 9 9 9 9 0 0\ncpu1 10 0 5 80 0 0 0 5 0 0\nintr 7");
  const auto ticks = system::read_ticks({1}, root.path());
  EXPECT_EQ(ticks.busy, 15);
  EXPECT_EQ(ticks.stolen, 5);
  EXPECT_EQ(ticks.all, 100);
}

}  // namespace
}  // namespace upgate::test
