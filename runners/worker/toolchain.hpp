#pragma once
#include <string>
#include <vector>

#include "core/config/target.hpp"
#include "core/report/report.hpp"
#include "core/versions/spec.hpp"
#include "system/sandbox.hpp"

// Finds the compiler and the emulator for a target on this machine.
namespace upgate::runners {

// How a target's workers are compiled and started.
struct Toolchain {
  std::string compiler;
  Strings emulator;                       // runs any program for the target
  std::vector<fs::path> cross_libraries;  // the C and C++ runtime, if cross-compiled

  [[nodiscard]] bool is_emulated() const { return !emulator.empty(); }
  // The compiler with these arguments. In a sandbox, it can write only to the folder.
  [[nodiscard]] system::Invocation compile(const fs::path& folder, Strings arguments,
                                           std::optional<system::Sandbox> sandbox = {}) const;
};

// Throws InputError if this machine can never run the target, and std::runtime_error if it lacks a
// tool.
[[nodiscard]] Toolchain toolchain_for(const core::Target& target);

// Compiles and runs a small program in the folder. Throws std::runtime_error, with the remedy, if
// that fails.
void check_toolchain(const Toolchain& toolchain, const fs::path& folder);

// The spec with the target's architecture, compiler and options. The spec's own options win.
[[nodiscard]] core::Spec built_for(const core::Target& target, core::Spec spec);

// One entry for each prebuilt side, since the target's compiler and options cannot apply to it.
[[nodiscard]] std::vector<core::NotTested> unapplied(const core::Target& target,
                                                     const core::Sides<core::Spec>& specs);

// A git: spec with the target's compiler, CMake options and ACL. Any other spec stays as it is.
[[nodiscard]] core::Spec with_settings(const core::Target& target, core::Spec spec);

}  // namespace upgate::runners
