#include "system/conditions.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>

namespace upgate::system {
namespace {

std::string first_line(const fs::path& file) {
  std::ifstream stream(file);
  std::string line;
  std::getline(stream, line);
  return line;
}

std::optional<bool> switch_is(const fs::path& file, const std::string& on) {
  const auto line = first_line(file);
  return line.empty() ? std::nullopt : std::optional(line == on);
}

// Version 2 of cgroups has one file, and version 1 has two.
std::optional<double> quota_in(const fs::path& group) {
  std::istringstream words(fmt::format("{} {} {}", first_line(group / "cpu.max"),
                                       first_line(group / "cpu.cfs_quota_us"),
                                       first_line(group / "cpu.cfs_period_us")));
  std::string time;
  double period = 0;
  if (!(words >> time >> period)) return std::nullopt;
  return time == "max" || time == "-1" ? INFINITY : std::stod(time) / period;
}

std::optional<double> memory_in(const fs::path& group) {
  std::istringstream words(first_line(group / "memory.max") +
                           first_line(group / "memory.limit_in_bytes"));
  double bytes = 0;
  return words >> bytes ? std::optional(bytes) : std::nullopt;
}

// The tightest limit on the way from our group up to the root.
std::optional<double> tightest_limit(const fs::path& root,
                                     std::optional<double> (*limit_in)(const fs::path&)) {
  std::optional<double> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto first = line.find(':') + 1;
    const auto second = line.find(':', first);
    auto group = root / "sys/fs/cgroup" / line.substr(first, second - first);
    tightest = tightest.value_or(INFINITY);
    for (const auto& part : fs::path(line.substr(second + 1))) {
      group /= part.relative_path();
      tightest = std::min(*tightest, limit_in(group).value_or(INFINITY));
    }
  }
  return tightest;
}

}  // namespace

Conditions read_conditions(const std::vector<int>& cpus, const fs::path& root) {
  const auto folder = root / "sys/devices/system/cpu";
  Conditions conditions{.boost = switch_is(folder / "cpufreq/boost", "1"),
                        .smt = switch_is(folder / "smt/active", "1"),
                        .quota = tightest_limit(root, quota_in)};
  if (!conditions.boost) conditions.boost = switch_is(folder / "intel_pstate/no_turbo", "0");
  for (const int cpu : cpus)
    conditions.governors.insert(
        first_line(folder / fmt::format("cpu{}/cpufreq/scaling_governor", cpu)));
  conditions.governors.erase("");
  // Such as "always [madvise] never".
  const auto modes = first_line(root / "sys/kernel/mm/transparent_hugepage/enabled");
  const auto start = modes.find('[') + 1;
  conditions.huge_pages = modes.substr(start, modes.find(']') - start);
  return conditions;
}

double read_memory_limit(const fs::path& root) {
  const auto physical = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
  return std::min(physical, tightest_limit(root, memory_in).value_or(INFINITY));
}

Ticks read_ticks(const std::vector<int>& cpus, const fs::path& root) {
  Ticks ticks;
  std::ifstream stat(root / "proc/stat");
  for (std::string name; stat >> name;) {
    if (std::ranges::none_of(cpus, [&](int cpu) { return name == fmt::format("cpu{}", cpu); }))
      continue;
    std::array<double, 8> columns{};
    for (auto& column : columns) stat >> column;
    const auto [user, nice, kernel, idle, waiting, interrupts, soft_interrupts, stolen] = columns;
    ticks.busy += user + nice + kernel + interrupts + soft_interrupts;
    ticks.stolen += stolen;
    ticks.all += std::accumulate(columns.begin(), columns.end(), 0.0);
  }
  return ticks;
}

}  // namespace upgate::system
