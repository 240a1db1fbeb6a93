#pragma once
#include <string>
#include <vector>

#include "util/aliases.hpp"

// Facts about this machine and its CPUs.
namespace upgate::system {

struct Cpus {
  // The CPUs this process may use: one of each core first, then their SMT siblings.
  std::vector<int> allowed;
  int cores = 0;
};

[[nodiscard]] Cpus available_cpus();
// Such as "AMD EPYC (family 26, model 2)".
[[nodiscard]] std::string cpu_model();
// Whether this machine has an x86 CPU of that family and model.
[[nodiscard]] bool is_cpu(int family, int model);
// As uname gives it: "x86_64" or "aarch64".
[[nodiscard]] std::string architecture();

// In oneDNN's names: every ISA that upgate can detect, and the ISAs that this machine has.
[[nodiscard]] Strings detectable_isas();
[[nodiscard]] Strings cpu_isas();
[[nodiscard]] std::string host_name();

}  // namespace upgate::system
