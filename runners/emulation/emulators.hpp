#pragma once
#include <memory>

#include "installs/package.hpp"

// Finds the qemu that emulates an AArch64 CPU.
namespace upgate::runners {

struct Emulator {
  Strings command;  // goes before the worker's; empty if nothing is emulated
  std::shared_ptr<const installs::Package> package;  // null for the machine's own qemu
};

// The machine's qemu, unless Debian 12's lacks the CPU. Then it is Debian 13's, which is linked
// statically and so runs on any Linux. Throws as `resolve` does.
[[nodiscard]] Emulator emulator_for(const std::string& cpu, const installs::Cache& cache,
                                    util::Progress& progress);
// conda-forge's qemu with our plugin, since none of Debian's can load one. Throws as above.
[[nodiscard]] Emulator counting_qemu(const std::string& cpu, const installs::Cache& cache,
                                     util::Progress& progress);

}  // namespace upgate::runners
