#include "system/cpu.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>

#include <array>
#include <fstream>
#include <map>
#include <set>
#include <system_error>

#include "util/text.hpp"

namespace upgate::system {
namespace {

// Each ISA, with the newest of the flags in /proc/cpuinfo that it needs.
constexpr std::array<std::pair<const char*, const char*>, 11> isa_flags{
    {{"sse41", "sse4_1"},
     {"avx", "avx"},
     {"avx2", "avx2"},
     {"avx2_vnni", "avx_vnni"},
     {"avx512_core", "avx512bw"},
     {"avx512_core_vnni", "avx512_vnni"},
     {"avx512_core_bf16", "avx512_bf16"},
     {"avx512_core_fp16", "avx512_fp16"},
     {"avx512_core_amx", "amx_bf16"},
     {"asimd", "asimd"},
     {"sve", "sve"}}};

std::map<std::string, std::string> facts_of_first_cpu() {
  std::map<std::string, std::string> facts;
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const auto colon = line.find(':');
    facts[util::trim(line.substr(0, colon))] = util::trim(line.substr(colon + 1));
  }
  return facts;
}

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

Cpus available_cpus() {
  cpu_set_t mask{};
  if (sched_getaffinity(0, sizeof mask, &mask) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot list the usable CPUs");
  }
  Cpus cpus;
  std::vector<int> siblings;
  std::set<std::string> cores;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &mask)) continue;
    auto core = std::to_string(cpu);
    std::ifstream(
        fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu)) >>
        core;
    (cores.insert(core).second ? cpus.allowed : siblings).push_back(cpu);
  }
  cpus.cores = static_cast<int>(cpus.allowed.size());
  util::append(cpus.allowed, siblings);
  return cpus;
}

std::string cpu_model() {
  auto first_cpu = facts_of_first_cpu();
  // Virtual machines give many CPUs one name, so the numbers stand beside it.
  if (first_cpu.contains("cpu family")) {
    return fmt::format("{} (family {}, model {})", first_cpu["model name"], first_cpu["cpu family"],
                       first_cpu["model"]);
  }
  if (first_cpu.contains("CPU part")) {
    return fmt::format("Arm (implementer {}, part {})", first_cpu["CPU implementer"],
                       first_cpu["CPU part"]);
  }
  return architecture();
}

bool is_cpu(int family, int model) {
  auto facts = facts_of_first_cpu();
  return facts["cpu family"] == std::to_string(family) && facts["model"] == std::to_string(model);
}

std::string architecture() { return system_names().machine; }

Strings detectable_isas() {
  return util::map(isa_flags, [](auto& isa) { return std::string(isa.first); });
}

Strings cpu_isas() {
  auto facts = facts_of_first_cpu();
  const auto flags = facts["flags"] + facts["Features"];
  Strings isas;
  for (const auto& [name, flag] : isa_flags) {
    if (util::is_listed(flag, flags)) isas.emplace_back(name);
  }
  return isas;
}

std::string host_name() { return system_names().nodename; }

}  // namespace upgate::system
