#pragma once
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "util/aliases.hpp"

namespace upgate::system {

// The machine's settings that disturb a timing. A setting that Linux does not report is empty.
struct Conditions {
  std::set<std::string> governors;
  std::optional<bool> boost, smt;
  std::optional<double> quota;  // in CPUs; infinite without a limit
  std::string huge_pages;       // always, madvise or never
};

// `root` holds proc/ and sys/.
[[nodiscard]] Conditions read_conditions(const std::vector<int>& cpus, const fs::path& root = "/");

// The machine's memory in bytes, or the container's if that is less.
[[nodiscard]] double read_memory_limit(const fs::path& root = "/");

// The clock ticks of some CPUs since boot.
struct Ticks {
  double busy = 0, stolen = 0, all = 0;
};

[[nodiscard]] Ticks read_ticks(const std::vector<int>& cpus, const fs::path& root = "/");

}  // namespace upgate::system
