#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace upgate::core {

inline constexpr auto x86_64 = "x86_64";
inline constexpr auto aarch64 = "aarch64";

// Where code runs, and how `git:` specs are built for it. A [[target]], or a built-in one.
struct Target {
  std::string name = "native";
  std::string architecture;  // as uname gives it; empty: the machine's
  std::string cpu;           // if set, always emulated

  std::string compiler;  // for C++; empty: the usual one
  std::vector<std::string> cmake_options;
  std::string acl;  // REF or URL#REF, for a side that pins none
  bool build_only = false;

  std::string isa;  // these two hold where the comparison names none
  int threads = 0;
  bool needs_speed = false;

  std::vector<std::string> labels;    // that a runner must have
  std::string partition, constraint;  // with a partition, its jobs go to Slurm

  // The CPU that a machine of that architecture emulates for it; empty if it emulates none.
  [[nodiscard]] std::string emulated_cpu(std::string_view host) const;
};

// Those that qemu has, and that oneDNN tells apart. The first is the usual one.
[[nodiscard]] std::vector<std::string> emulated_cpus();
// The built-in ones, and then the defined ones.
[[nodiscard]] std::vector<Target> all_targets(const std::vector<Target>& defined);
[[nodiscard]] std::vector<std::string> target_names(const std::vector<Target>& defined);

// Letter case and "_" for "-" make no difference. Throws InputError with the valid names.
[[nodiscard]] Target find_target(std::string_view typed, const std::vector<Target>& defined);

}  // namespace upgate::core
