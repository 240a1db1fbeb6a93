#pragma once
#include <optional>
#include <string>

// The last reports of the working folder, which `show`, `explain` and `accept` read. They are in
// the cache, and only their owner may read them.
namespace upgate::cli {

inline constexpr int most_kept_reports = 5;

struct KeptReport {
  std::string json;  // as --json writes it
  // The whole path of the upgate.toml that judges it, which need not exist. Empty for a server's
  // report, whose policy is not here.
  std::string config;
};

// The path for KeptReport::config: the given file, else upgate.toml in the working folder.
[[nodiscard]] std::string config_path(const std::optional<std::string>& given);

// Makes it the last report. If it cannot be written, this warns and returns false.
bool keep_report(const KeptReport& report);

// `back` is 0 for the last report, and 1 for the one before. Throws InputError if there is none.
[[nodiscard]] KeptReport kept_report(int back = 0);

}  // namespace upgate::cli
