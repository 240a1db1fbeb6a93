// Reads [thresholds], [[override]], [block] and [[accept]].
#include "core/config/policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "cases/case.hpp"
#include "core/config/values.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::core {

std::vector<Kind> Thresholds::kinds() {
  std::vector<Kind> kinds;
  for (const auto& row : finding_kinds) {
    if (row.threshold > 0) kinds.push_back(row.kind);
  }
  std::ranges::sort(kinds, {}, [](Kind kind) { return std::string_view(name_of(kind)); });
  return kinds;
}

std::string toml_text(const Acceptance& entry) {
  std::ostringstream text;
  const auto add = [&](const char* key, const std::string& value) {
    if (value.empty()) return;
    text << key << " = "
         << toml::toml_formatter(toml::value(value), toml::format_flags::allow_unicode_strings)
         << '\n';
  };
  text << "[[accept]]\n";
  add("id", entry.id);
  add("cause", entry.cause);
  add("case", entry.selector.case_id);
  if (entry.up_to) add("up-to", fmt::format("{:.0f}%", std::ceil(100 * *entry.up_to)));
  add("reason", entry.reason);
  return text.str();
}

std::set<Kind> Policy::usual_blocking() {
  std::set<Kind> kinds;
  for (const auto& row : finding_kinds) {
    if (row.is_failure()) kinds.insert(row.kind);
  }
  return kinds;
}

}  // namespace upgate::core

namespace upgate::core::config {
namespace {

double share_of(const toml::node& node) {
  auto percent = node.value<double>();
  if (node.is_floating_point() && percent > 0 && percent < 2) {
    refuse(node,
           fmt::format(R"({0:g} may be a ratio or a percentage. Write it as "5%" or "{0:g}%".)",
                       percent.value_or(0)));
  }
  if (const auto text = util::trim(node.value_or(std::string())); text.ends_with('%'))
    percent = util::parse_number<double>(util::trim(text.substr(0, text.size() - 1)));
  if (!percent || std::isnan(*percent) || *percent < 0.1 || *percent > 100 * Policy::largest_share)
    refuse(node, R"(expected a percentage from "0.1%" to "100000%", such as "2.5%".)");
  return *percent / 100;
}

Kind kind_of(const toml::node& node) {
  if (const auto kind = from_name<Kind>(util::normal(text_of(node)))) return *kind;
  refuse(node, unknown("kind", text_of(node), {kind_names.begin(), kind_names.end()}));
}

// A line without wildcards becomes its case id, so that any spelling of the case matches.
std::string case_pattern_of(const toml::node& node) {
  auto pattern = util::join(util::words(text_of(node)), " ");
  if (pattern.find_first_of("*?") != std::string::npos) return pattern;
  try {
    return cases::parse_case(pattern).id;
  } catch (const util::InputError& error) {
    refuse(node, fmt::format("expected a whole case, or a pattern such as \"--softmax *\": {}",
                             error.what()));
  }
}

// Reads the selector's keys as well as the given `keys`.
Selector read_entry(const toml::node& node, Keys keys) {
  Selector selector{.line = static_cast<int>(node.source().begin.line)};
  keys.insert(keys.begin(), {{"workload", into(selector.workload, text_of)},
                             {"case", into(selector.case_id, case_pattern_of)}});
  read_table(node, keys);
  return selector;
}

bool is_empty(const Selector& selector) {
  return selector.workload.empty() && selector.case_id.empty();
}

Override read_override(const toml::node& node) {
  Override entry;
  entry.selector = read_entry(node, {{"threshold", into(entry.threshold, share_of)}});
  if (is_empty(entry.selector) || entry.threshold == 0)
    refuse(node, "an [[override]] needs a 'threshold', and a 'workload' or a 'case'.");
  return entry;
}

Acceptance read_acceptance(const toml::node& node) {
  Acceptance entry;
  entry.selector = read_entry(node, {{"id", into(entry.id, text_of)},
                                     {"cause", into(entry.cause, text_of)},
                                     {"kind", into(entry.kind, kind_of)},
                                     {"up-to", into(entry.up_to, share_of)},
                                     {"reason", into(entry.reason, text_of)}});
  if (entry.reason.empty()) refuse(node, "an [[accept]] needs a 'reason', for the reviewer.");
  const bool tells_kind = !entry.id.empty() || !entry.cause.empty() || entry.kind;
  if (is_empty(entry.selector) && !tells_kind)
    refuse(node, "an [[accept]] needs a 'workload', a 'case', an 'id', a 'cause' or a 'kind'.");
  // By default an entry accepts only slowdowns, so that it cannot hide a crash.
  if (!tells_kind) entry.kind = Kind::slower;
  return entry;
}

void read_thresholds(const toml::node& node, Thresholds& thresholds) {
  Keys keys{{"case", into(thresholds.of_case, share_of)},
            {"workload", into(thresholds.workload, share_of)}};
  for (const auto kind : Thresholds::kinds())
    keys.emplace_back(name_of(kind), into(thresholds[kind], share_of));
  read_table(node, keys);
}

std::optional<double> blocking_share_of(const toml::node& node) {
  if (!node.is_boolean()) return share_of(node);
  return flag_of(node) ? std::optional(0.0) : std::nullopt;
}

void read_block(const toml::node& node, Policy& policy) {
  Keys keys{{"slower-workload", into(policy.slower_workload_blocks, flag_of)},
            {"slower-named-case", into(policy.slower_named_case_blocks, flag_of)},
            {"slower-case", into(policy.slower_case_blocks_past, blocking_share_of)},
            {"elsewhere", into(policy.elsewhere_blocks, flag_of)}};
  for (const auto& row : finding_kinds) {
    if (row.category == Category::speed) continue;
    keys.emplace_back(row.name, [&policy, kind = row.kind](const toml::node& value) {
      policy.blocking.erase(kind);
      if (flag_of(value)) policy.blocking.insert(kind);
      if (kind == Kind::fallback) policy.untimed_fallback_blocks = flag_of(value);
    });
  }
  read_table(node, keys);
}

}  // namespace

Keys policy_keys(Policy& policy) {
  return {{"thresholds", [&](const toml::node& node) { read_thresholds(node, policy.thresholds); }},
          {"override", each_entry([&](const toml::node& node) {
             policy.overrides.push_back(read_override(node));
           })},
          {"block", [&](const toml::node& node) { read_block(node, policy); }},
          {"accept", each_entry([&](const toml::node& node) {
             policy.acceptances.push_back(read_acceptance(node));
           })}};
}

}  // namespace upgate::core::config
