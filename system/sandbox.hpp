#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "system/child.hpp"

namespace upgate::system {

// How code that is not trusted is held.
struct Confinement {
  std::int64_t memory = 0;  // bytes for each process; 0: no limit
  // Folders that stay out of sight even inside one that is shown.
  std::vector<std::filesystem::path> hidden;
};

// Runs programs with no network, none of our environment, and no files but the system's programs
// and libraries (read-only) and the folders named here. All its processes die with the first.
struct Sandbox {
  // Path inside → folder outside.
  std::map<std::string, std::filesystem::path> readable;
  std::map<std::string, std::filesystem::path> writable;
  std::map<std::string, std::string> environment;
  std::filesystem::path directory = "/tmp";
  Confinement confinement;

  // The program is looked up inside the sandbox.
  [[nodiscard]] Invocation command(const std::vector<std::string>& arguments) const;
  [[nodiscard]] bool shows(const std::filesystem::path& inside) const;
};

// Throws std::runtime_error with the remedy if this machine cannot make a sandbox.
void check_sandbox();
// Whether the complaint is the sandbox's own, so that the program in it never started.
[[nodiscard]] bool sandbox_failed(const std::string& errors);

}  // namespace upgate::system
