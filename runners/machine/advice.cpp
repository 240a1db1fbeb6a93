#include "runners/machine/advice.hpp"

#include <fmt/format.h>

#include <cmath>

#include "util/text.hpp"

namespace upgate::runners {
using core::Condition;
namespace {

constexpr double most_busy = 0.1;
constexpr double most_stolen = 0.01;

Condition of_switch(const char* name, std::optional<bool> on, const char* advice) {
  if (!on) return {name};
  return {name, *on ? "on" : "off", *on ? advice : ""};
}

Condition of_share(const char* name, std::optional<double> share, double most, const char* advice) {
  if (!share) return {name};
  return {name, fmt::format("{:.1f} % of the CPUs' time", 100 * *share),
          *share > most ? advice : ""};
}

Condition of_governors(const std::set<std::string>& governors) {
  const bool steady = governors.size() == governors.count("performance");
  return {"governor", fmt::format("{}", fmt::join(governors, ", ")),
          steady ? "" : "Hold the frequency: cpupower frequency-set --governor performance"};
}

Condition of_quota(std::optional<double> quota, int threads) {
  if (!quota || std::isinf(*quota)) return {"CPU quota", quota ? "none" : ""};
  const auto fewer = *quota < 1 ? "" : fmt::format(", or pass --threads {}", std::floor(*quota));
  return {"CPU quota", fmt::format("{:g} CPUs", *quota),
          *quota >= threads
              ? ""
              : fmt::format("Workers are throttled. Raise the container's limit to {}{}",
                            util::counted(threads, "CPU"), fewer)};
}

}  // namespace

std::vector<Condition> advise(const system::Conditions& conditions, const Load& load, int threads,
                              int cores) {
  return {
      of_governors(conditions.governors),
      of_switch("boost", conditions.boost,
                "The frequency follows the heat. Turn boost (turbo) off, in the firmware or under "
                "/sys/devices/system/cpu"),
      of_switch("SMT", conditions.smt,
                "Other work can share a worker's core. Write 'off' to "
                "/sys/devices/system/cpu/smt/control, or keep the machine idle"),
      of_share("other load", load.busy, most_busy,
               "Stop the other processes, or give upgate CPUs of its own with taskset"),
      of_share("stolen time", load.stolen, most_stolen,
               "The host runs other guests on these CPUs. Use dedicated CPUs or bare metal"),
      of_quota(conditions.quota, threads),
      {"threads", fmt::format("{} on {}", threads, util::counted(cores, "core")),
       threads > cores ? fmt::format("Threads share cores. Pass --threads {}", cores) : ""},
      {"huge pages", conditions.huge_pages,
       conditions.huge_pages == "never"
           ? "Write 'madvise' to /sys/kernel/mm/transparent_hugepage/enabled"
           : ""}};
}

}  // namespace upgate::runners
