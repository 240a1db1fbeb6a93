#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/config/x86_cpus.hpp"
#include "util/aliases.hpp"

namespace upgate::core {

inline constexpr auto x86_64 = "x86_64";
inline constexpr auto aarch64 = "aarch64";

// Where code runs, and how `git:` specs are built for it. Either built in or a [[target]].
struct Target {
  std::string name = "native";
  std::string architecture;  // as uname gives it; empty: the machine's
  std::string cpu;           // if set, always emulated (AArch64) or pretended (x86-64)

  std::string compiler;  // the C++ compiler; empty: the default
  Strings cmake_options;
  std::string acl;  // REF or URL#REF, for a side that names no ACL itself
  bool build_only = false;

  // `isa` and `threads` apply unless the comparison sets its own.
  std::string isa;
  int threads = 0;
  bool needs_speed = false;  // a run that was emulated or not timed cannot pass

  Strings labels;                     // a runner must have all of these
  std::string partition, constraint;  // if a partition is set, jobs go to Slurm

  // The CPU that a machine of the `host` architecture must emulate; empty if it runs natively.
  [[nodiscard]] std::string emulated_cpu(std::string_view host) const;
  // The x86 CPU that the library is made to see, so that cases are only created; else null.
  [[nodiscard]] const X86Cpu* pretended_cpu() const { return find_x86_cpu(cpu); }
};

// The AArch64 CPUs that qemu offers and that oneDNN tells apart. The first is the default.
[[nodiscard]] Strings emulated_cpus();
[[nodiscard]] Strings pretended_cpus();
// The built-in targets, followed by `defined`.
[[nodiscard]] std::vector<Target> all_targets(const std::vector<Target>& defined);
[[nodiscard]] Strings target_names(const std::vector<Target>& defined);

// Ignores letter case, and reads "_" as "-". Throws an InputError that lists the valid names.
[[nodiscard]] Target find_target(std::string_view typed, const std::vector<Target>& defined);

}  // namespace upgate::core
