#pragma once
#include <array>
#include <span>
#include <string_view>

// The x86 servers whose dispatch upgate can show on any x86 machine.
namespace upgate::core {

// One socket of one product.
struct X86Cpu {
  struct Cache {
    int kibibytes = 0, ways = 0;
    int cores = 1;  // that share it
  };

  std::string_view name, product;
  bool is_amd = false;
  int family = 0, model = 0;
  int cores = 0, threads_of_a_core = 2;
  std::array<Cache, 3> caches;  // for data, by level
  // The CPU whose features it has too, and what it adds to them, in the names of /proc/cpuinfo.
  std::string_view follows, features;
  bool is_in_default_run = false;
};

[[nodiscard]] std::span<const X86Cpu> x86_cpus();
// Null if there is none of that name.
[[nodiscard]] const X86Cpu* find_x86_cpu(std::string_view name);
[[nodiscard]] bool has_feature(const X86Cpu& cpu, std::string_view feature);

}  // namespace upgate::core
