#include "core/config/target.hpp"

#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::core {

std::string Target::emulated_cpu(std::string_view host) const {
  if (architecture != aarch64) return {};
  if (!cpu.empty()) return cpu;
  return host != aarch64 ? emulated_cpus().front() : "";
}

Strings emulated_cpus() {
  return {"neoverse-n1", "neoverse-v1", "neoverse-v2", "a64fx", "cortex-a72", "max"};
}

Strings pretended_cpus() {
  return util::map(x86_cpus(), [](const X86Cpu& cpu) { return std::string(cpu.name); });
}

std::vector<Target> all_targets(const std::vector<Target>& defined) {
  std::vector<Target> targets{{"native"}, {"x86-64", x86_64}, {"aarch64", aarch64}};
  for (const auto& cpu : pretended_cpus()) targets.push_back({"x86-64:" + cpu, x86_64, cpu});
  for (const auto& cpu : emulated_cpus()) targets.push_back({"aarch64:" + cpu, aarch64, cpu});
  util::append(targets, defined);
  return targets;
}

Strings target_names(const std::vector<Target>& defined) {
  return util::map(all_targets(defined), &Target::name);
}

Target find_target(std::string_view typed, const std::vector<Target>& defined) {
  for (const auto& target : all_targets(defined)) {
    if (target.name == util::normal(typed)) return target;
  }
  throw util::InputError("there is no target '{}'. Use one of: {}.", typed.substr(0, 80),
                         util::join(target_names(defined), ", "));
}

}  // namespace upgate::core
