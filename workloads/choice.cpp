#include "workloads/choice.hpp"

#include <algorithm>

#include "util/aliases.hpp"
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

}  // namespace

bool is_declared_private(const std::string& typed, const std::vector<core::Declaration>& declared) {
  const auto* named = find_declaration(declared, typed);
  const auto file = named != nullptr ? named->file : typed == "-" ? "/dev/stdin" : typed;
  return std::ranges::any_of(declared, [&](const core::Declaration& entry) {
    std::error_code absent;
    return entry.is_private && (&entry == named || fs::equivalent(file, entry.file, absent));
  });
}

void check_names(const std::vector<core::Declaration>& declared) {
  for (const auto& entry : declared) {
    if (is_built_in(entry.name))
      throw util::InputError("the [[workload]] '{}' has a built-in one's name. Rename it.",
                             entry.name);
  }
}

core::Workload choose(const std::string& typed, const std::vector<core::Declaration>& declared,
                      const core::DynamicDims& dims) {
  check_names(declared);
  if (is_built_in(typed)) return load(typed);
  const auto* named = find_declaration(declared, typed);
  if (std::error_code ignored; named != nullptr || typed == "-" || fs::exists(typed, ignored)) {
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
        "{}\nOr name a file that exists{}.{}", error.what(),
        declared.empty()
            ? ""
            : ", or one of these: " + util::join(declared, ", ", &core::Declaration::name),
        typed.starts_with('~') ? " A shell expands ~ only outside quotes." : "");
  }
}

Strings default_names(const std::vector<core::Declaration>& declared) {
  auto names = default_names();
  for (const auto& entry : declared) names.push_back(entry.name);
  return names;
}

}  // namespace upgate::workloads
