#include "workloads/choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/file.hpp"

namespace upgate::workloads {
namespace {

core::Workload workload_of(const core::Declaration& entry, core::DynamicDims dims) {
  dims.insert(entry.dims.begin(), entry.dims.end());
  auto workload = entry.command ? core::Workload{} : read_file(entry.file, dims);
  workload.id = workload.name = entry.name;
  workload.facts.command = entry.command;
  return workload;
}

const core::Declaration* declaration_named(const std::string& typed,
                                           const std::vector<core::Declaration>& declared) {
  const auto found = std::ranges::find(declared, util::lower(util::trim(typed)),
                                       [](auto& entry) { return util::lower(entry.name); });
  return found == declared.end() ? nullptr : &*found;
}

}  // namespace

bool is_declared_private(const std::string& typed, const std::vector<core::Declaration>& declared) {
  const auto* named = declaration_named(typed, declared);
  const auto file = named != nullptr ? named->file : typed == "-" ? "/dev/stdin" : typed;
  return std::ranges::any_of(declared, [&](const core::Declaration& entry) {
    std::error_code absent;
    return entry.is_private &&
           (&entry == named || std::filesystem::equivalent(file, entry.file, absent));
  });
}

void check_names(const std::vector<core::Declaration>& declared) {
  for (const auto& entry : declared) {
    if (is_built_in(entry.name))
      throw util::InputError(
          fmt::format("the [[workload]] '{}' has a built-in one's name. Rename it.", entry.name));
  }
}

core::Workload choose(const std::string& typed, const std::vector<core::Declaration>& declared,
                      const core::DynamicDims& dims) {
  check_names(declared);
  std::vector<std::string> names;
  names.reserve(declared.size());
  for (const auto& entry : declared) names.push_back(entry.name);
  if (is_built_in(typed)) return load(typed);
  const auto* named = declaration_named(typed, declared);
  if (std::error_code ignored;
      named != nullptr || typed == "-" || std::filesystem::exists(typed, ignored)) {
    auto workload = named != nullptr ? workload_of(*named, dims) : read_file(typed, dims);
    workload.facts.is_private = workload.facts.is_private || is_declared_private(typed, declared) ||
                                std::ranges::any_of(workload.includes, [&](auto& file) {
                                  return is_declared_private(file, declared);
                                });
    return workload;
  }
  try {
    return load(typed);
  } catch (const util::InputError& error) {
    throw util::InputError(
        fmt::format("{}\nOr name a file that exists{}.{}", error.what(),
                    names.empty() ? "" : ", or one of these: " + util::join(names, ", "),
                    typed.starts_with('~') ? " A shell expands ~ only outside quotes." : ""));
  }
}

std::vector<std::string> default_names(const std::vector<core::Declaration>& declared) {
  auto names = default_names();
  for (const auto& entry : declared) names.push_back(entry.name);
  return names;
}

}  // namespace upgate::workloads
