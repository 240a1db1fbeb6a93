#pragma once
#include <stdexcept>
#include <string>

#include "system/run.hpp"

// Runs the steps of a build, and tells a fault of the code from a fault of the machine.
namespace upgate::installs {

// The code is at fault, not the machine. The message has the first error and the log's path.
struct BuildError : std::runtime_error {
  explicit BuildError(const std::string& message, std::string log_file = {})
      : std::runtime_error(message), log(std::move(log_file)) {}
  std::string log;
};

// The first error in a compiler's, a linker's or CMake's output, else its last line.
[[nodiscard]] std::string first_error(const std::string& output);

inline constexpr auto cross_compiler = "aarch64-linux-gnu-g++";

// Runs the tool inside the sandbox, since a build must find it there. Throws std::runtime_error.
std::string tool_version(const std::string& tool, std::string_view package);

// Runs one step of a build and appends its output to the log. If it fails, throws BuildError
// starting with `failure`, or std::runtime_error where the machine ran out of disk or memory.
void run_build_step(const system::Invocation& command, const fs::path& log,
                    const std::string& failure,
                    const std::function<void(const std::string&)>& on_line = {});

}  // namespace upgate::installs
