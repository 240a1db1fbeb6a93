#pragma once
#include "system/sandbox.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {

// Why a test that needs the sandbox and these programs cannot run here; empty if it can.
inline std::string lack_of(const std::vector<std::string>& programs = {}) {
  for (const auto& program : programs) {
    if (!fs::exists("/usr/bin/" + program) && !fs::exists("/usr/sbin/" + program))
      return program + " is not installed";
  }
  return error_of(system::check_sandbox);
}

inline const std::vector<std::string> emulation{"qemu-aarch64", "aarch64-linux-gnu-g++"};
// In oneDNN 3.7.2, it is wrong on an A64FX and right elsewhere.
inline constexpr auto sve_bug = "--matmul --stag=acbd --wtag=acbd --dtag=acbd 1x2x4x8:2x1x8x4";

// The start of a policy for tests that time a case: which side is faster depends on the CPU.
inline const std::string any_speed = "[block]\nslower-named-case = false\nslower-case = false\n";

}  // namespace upgate::test
