// Compares the C APIs of two versions.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/findings/findings.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

using Enumerators = std::vector<core::ApiChanges::Enumerator>;

// The functions that `one` declares or exports, and `other` does not. A caller needs both the
// declaration and the symbol, so losing either counts.
std::set<std::string> only_in(const core::protocol::Api& one, const core::protocol::Api& other) {
  std::set<std::string> found;
  for (const auto list : {&core::protocol::Api::functions, &core::protocol::Api::exported}) {
    std::set names((one.*list).begin(), (one.*list).end());
    for (const auto& name : other.*list) names.erase(name);
    found.merge(names);
  }
  return found;
}

// "12 enumerators added (10 of format_tag_t)". A single enumerator is named.
std::string enumerators_text(const Enumerators& enumerators, const char* verb) {
  if (enumerators.empty()) return {};
  std::map<std::string, std::size_t> counts;
  for (const auto& enumerator : enumerators) ++counts[enumerator.type];
  const auto& [type, count] =
      *std::ranges::max_element(counts, {}, [](auto& entry) { return entry.second; });
  return fmt::format(
      "{} {} ({})", util::counted(enumerators.size(), "enumerator"), verb,
      enumerators.size() == 1 ? enumerators[0].name : fmt::format("{} of {}", count, type));
}

std::string functions_text(const Strings& names, const char* verb) {
  if (names.empty()) return {};
  return fmt::format("{} {}{}", util::counted(names.size(), "function"), verb,
                     names.size() == 1 ? " (" + names[0] + ")" : "");
}

std::string change_text(const char* what, const core::Sides<std::string>& texts) {
  if (texts.baseline == texts.candidate) return {};
  return fmt::format("{} {} → {}", what, texts.baseline, texts.candidate);
}

}  // namespace

core::ApiChanges api_changes(const core::Sides<core::protocol::Api>& apis) {
  const auto removed = only_in(apis.baseline, apis.candidate);
  auto added = only_in(apis.candidate, apis.baseline);
  std::erase_if(added, [&](const std::string& name) { return removed.contains(name); });
  core::ApiChanges changes{.prefix = {apis.baseline.prefix, apis.candidate.prefix},
                           .soname = {apis.baseline.soname, apis.candidate.soname},
                           .added_functions = {added.begin(), added.end()},
                           .removed_functions = {removed.begin(), removed.end()}};
  std::map<std::string, core::ApiChanges::Enumerator> by_name;
  for (const auto which : core::both) {
    for (const auto& [type, name, value] : apis[which].enumerators) {
      auto& enumerator = by_name[name];
      enumerator = {type, name, enumerator.value};
      enumerator.value[which] = value;
    }
  }
  for (const auto& [name, enumerator] : by_name) {
    const auto& [before, after] = enumerator.value;
    if (before != after)
      (!before  ? changes.added
       : !after ? changes.removed
                : changes.renumbered)
          .push_back(enumerator);
  }
  for (auto* list : {&changes.added, &changes.removed, &changes.renumbered})
    std::ranges::stable_sort(*list, {}, &core::ApiChanges::Enumerator::type);
  return changes;
}

std::optional<Finding> find_api_change(const core::ApiChanges& api) {
  std::vector phrases{change_text("soname", api.soname),
                      change_text("prefix", api.prefix),
                      functions_text(api.removed_functions, "removed"),
                      enumerators_text(api.removed, "removed"),
                      enumerators_text(api.renumbered, "renumbered"),
                      functions_text(api.added_functions, "added"),
                      enumerators_text(api.added, "added")};
  std::erase(phrases, "");
  if (phrases.empty()) return std::nullopt;
  return Finding{.kind = Kind::api, .summary = util::join(phrases, "; ")};
}

}  // namespace upgate::analysis
