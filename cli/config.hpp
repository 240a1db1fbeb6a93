#pragma once
#include <optional>
#include <string>

#include "cli/output.hpp"
#include "core/config/config.hpp"
#include "core/workload.hpp"

// Reads a command's inputs: upgate.toml, workloads and case lines. Bad input throws InputError.
namespace upgate::cli {

struct ConfigText {
  std::string file, text;
};
// Reads the given file, else upgate.toml in the working folder. Empty if there is neither.
[[nodiscard]] ConfigText read_config(const std::optional<std::string>& given);
[[nodiscard]] core::Config load_config(const std::optional<std::string>& given);

// The items of a repeatable flag whose values may also be lists, with commas or spaces.
[[nodiscard]] Strings split_lists(const Strings& values);

// Reads one value of --workload; see workloads::choose. Ctrl-C ends the reading. Refuses `outputs`
// that would overwrite a file which the workload includes.
[[nodiscard]] core::Workload read_workload(const std::string& typed, const core::Config& config,
                                           const Strings& dims, const OutputFiles& outputs);

// Warns of the settings in pasted benchdnn lines that upgate ignores, such as OMP_NUM_THREADS.
void warn_of_ignored(const Strings& lines);

// Refuses --case together with --private, since every report shows its named cases.
void refuse_named_cases(const Strings& cases);

// Refuses a workload whose cases were all skipped, and gives the reasons.
void require_cases(const core::Workload& workload);

}  // namespace upgate::cli
