#pragma once
#include <optional>
#include <string>
#include <vector>

#include "cli/overwrite.hpp"
#include "core/config/config.hpp"
#include "core/workload.hpp"

// What the user set up for a command. Everything here throws InputError.
namespace upgate::cli {

struct ConfigText {
  std::string file, text;
};
// From the given file, else from upgate.toml in the working folder, else empty.
[[nodiscard]] ConfigText read_config(const std::optional<std::string>& given);
[[nodiscard]] core::Config load_config(const std::optional<std::string>& given);

// What --workload means; see workloads::choose. Ctrl-C ends the reading. No output may be a file
// that it includes.
[[nodiscard]] core::Workload read_workload(const std::string& typed, const core::Config& config,
                                           const std::vector<std::string>& dims,
                                           const OutputFiles& outputs);

// Names what pasted case lines set for benchdnn and cannot set here.
void warn_of_ignored(const std::vector<std::string>& lines);

// For --private, which cannot cover --case: every report shows a named case.
void refuse_named_cases(const std::vector<std::string>& cases);

// Refuses a file of which all is skipped, with the reasons.
void require_cases(const core::Workload& workload);

}  // namespace upgate::cli
