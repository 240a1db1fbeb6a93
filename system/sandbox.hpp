#pragma once
#include <map>
#include <string>
#include <vector>

#include "system/child.hpp"

// The bubblewrap sandbox, for code that is not trusted.
namespace upgate::system {

// The limits that an operator sets on such code.
struct Confinement {
  std::int64_t memory = 0;  // bytes for each process; 0: no limit
  // Folders that stay hidden even if they are inside a mounted folder.
  std::vector<fs::path> hidden;
};

// Runs programs with no network, none of our environment, and no files but the system's programs
// and libraries (read-only) and the folders named here. All its processes die with the first.
struct Sandbox {
  static constexpr auto search_path = "/usr/local/bin:/usr/bin:/bin";

  // Path inside → folder outside.
  std::map<std::string, fs::path> readable;
  std::map<std::string, fs::path> writable;
  std::map<std::string, std::string> environment;
  fs::path directory = "/tmp";
  Confinement confinement;

  // The program is looked up inside the sandbox.
  [[nodiscard]] Invocation command(const Strings& arguments) const;
  [[nodiscard]] bool shows(const fs::path& inside) const;
};

// Throws std::runtime_error with the remedy if this machine cannot make a sandbox.
void check_sandbox();
// Whether the error output is bubblewrap's own, which means that the program never started.
[[nodiscard]] bool sandbox_failed(const std::string& errors);

}  // namespace upgate::system
