#include "cli/config.hpp"

#include <fmt/core.h>

#include <iostream>
#include <set>

#include "cases/benchdnn_arguments.hpp"
#include "dashboards/terminal/report.hpp"
#include "system/interrupt.hpp"
#include "util/aliases.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/choice.hpp"
#include "workloads/input.hpp"

namespace upgate::cli {
namespace {

// Parses the values of --dim.
core::DynamicDims parse_dims(const Strings& typed) {
  core::DynamicDims dims;
  for (const auto& entry : util::split(util::join(typed, ","), ',')) {
    if (entry.empty()) continue;
    const auto equals = entry.rfind('=');
    const auto size = util::parse_number<int>(util::trim(entry.substr(equals + 1)));
    if (equals == std::string::npos || !size || *size < 1)
      throw util::InputError("--dim '{}' needs a name and a size, such as batch=1.", entry);
    dims[util::trim(entry.substr(0, equals))] = *size;
  }
  return dims;
}

}  // namespace

ConfigText read_config(const std::optional<std::string>& given) {
  const auto file = given.value_or("upgate.toml");
  if (!given && !fs::exists(fs::symlink_status(file))) return {};
  std::optional<std::string> text;
  try {
    text = system::interruptibly(
        [file] { return workloads::Input(file).text(core::Policy::largest_file); });
  } catch (const util::InputError& error) {
    throw util::InputError("{} Give --config a TOML file.", error.what());
  }
  if (!text)
    throw util::InputError("cannot read '{}': it is over 1 MB. Give --config a TOML file.", file);
  return {file, *text};
}

core::Config load_config(const std::optional<std::string>& given) {
  const auto [file, text] = read_config(given);
  return core::parse_config(text, file);
}

Strings split_lists(const Strings& values) {
  return util::words(util::replace_all(util::join(values, " "), ",", " "));
}

core::Workload read_workload(const std::string& typed, const core::Config& config,
                             const Strings& dims, const OutputFiles& outputs) {
  auto workload =
      system::interruptibly([typed, declared = config.workloads, sizes = parse_dims(dims)] {
        return workloads::choose(typed, declared, sizes);
      });
  outputs.protect(workload.includes);
  return workload;
}

void warn_of_ignored(const Strings& lines) {
  std::set<std::string> names;
  for (const auto& line : lines) {
    for (auto& name : cases::parse_case_command(line).ignored) names.insert(std::move(name));
  }
  for (const auto& name : names) {
    const char* remedy = name == "OMP_NUM_THREADS" ? " Use --threads."
                         : name.ends_with("_ISA")  ? " Use --isa."
                                                   : "";
    std::cerr << util::printable(
        fmt::format("warning: {} in a case line is ignored.{}\n", name, remedy));
  }
}

void refuse_named_cases(const Strings& cases) {
  if (cases.empty()) return;
  throw util::InputError(
      "--private keeps workloads private, and every report shows a --case. Put the lines into a "
      "file, and give that to --workload. To see private workloads in full, use --show-private.");
}

void require_cases(const core::Workload& workload) {
  if (workload.facts.command || workload.facts.is_generated || !workload.cases.empty()) return;
  throw util::InputError(
      "there is nothing to replay.\n{}upgate runs oneDNN's primitives on the CPU.",
      dashboards::coverage_text(workload));
}

}  // namespace upgate::cli
