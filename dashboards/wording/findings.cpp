#include "dashboards/wording/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/report/privacy.hpp"
#include "core/report/reach.hpp"
#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// The group's names in one of the lists of its findings' reach.
Strings reached(const Group& group, Strings core::Reach::* list) {
  Strings names;
  for (const auto* finding : group.findings) {
    for (const auto& name : finding->reach.*list) util::add_once(names, name);
  }
  return names;
}

std::string some_of(Strings names, std::size_t most) {
  if (const auto count = names.size(); count > most) {
    names.resize(most);
    names.back() = fmt::format("{} more", count - most + 1);
  }
  return util::listed(names);
}

// "matmul u8:s8:f32 128x768:768x3072": enough of a line to know it by.
std::string short_case(const std::string& id) {
  const auto words = util::words(id);
  if (words.size() < 3) return id.starts_with("--") ? id.substr(2) : id;
  Strings kept{words.front().substr(words.front().starts_with("--") ? 2 : 0)};
  for (const auto& word : words) {
    if (util::fits_any(word, {"--dir=*", "--dt=*", "--[sd]dt=*", "--alg=*"}))
      kept.push_back(word.substr(word.find('=') + 1));
  }
  kept.push_back(words.back());
  return util::join(kept, " ");
}

std::string kernel_text(const core::Report& report, const core::Finding& finding) {
  if (finding.is_failure() || !finding.targets.empty()) return finding.implementation;
  return implementation_text(report.find_case(finding.case_id).sides);
}

// "ffn-up ×12, +9.1 ms", for a case of the finding's own workload.
std::string use_text(const core::Report& report, const core::Finding& finding) {
  const auto* workload =
      util::find(report.workloads, finding.workload, &core::WorkloadResult::name);
  if (workload == nullptr || workload->is_suite || !finding.targets.empty()) return {};
  const auto* use = util::find(workload->uses, finding.case_id, &core::Use::case_id);
  if (use == nullptr) return {};
  const auto added = finding.kind == Kind::slower
                         ? core::added_time(*use, report.find_case(finding.case_id).speed)
                         : std::nullopt;
  return util::trim(use->layer + " ×" + util::count_text(use->calls)) +
         (added ? ", " + added_text(*added) : "");
}

std::string place_of_case(const core::Report& report, const Group& group) {
  const auto& finding = group.first();
  const auto seen = reached(group, &core::Reach::seen_in);
  const auto possible = reached(group, &core::Reach::workloads);
  const auto* trigger = finding.triggers.empty() ? nullptr : finding.triggers.data();
  auto text = trigger != nullptr ? trigger->text() : short_case(finding.case_id);
  if (finding.triggers.size() > 1) text += ", or others";
  if (const auto kernel = kernel_text(report, finding);
      !kernel.empty() && (trigger == nullptr || trigger->implementation.empty()))
    text += " (" + kernel + ")";
  if (!seen.empty()) {
    text = util::join_filled({some_of(seen, 2), use_text(report, finding)}, " ") + ": " + text;
  } else if (!possible.empty()) {
    text = "may reach " + some_of(possible, 2) + ": " + text;
  }
  if (!finding.targets.empty())
    text = "on " + util::replace_all(some_of(finding.targets, 2), "x86-64:", "") + ": " + text;
  return finding.networks.empty() ? text : text + ", in " + some_of(finding.networks, 3);
}

std::string own_reach_line(const Group& group) {
  const auto& finding = group.first();
  const auto seen = reached(group, &core::Reach::seen_in);
  const auto meeting = reached(group, &core::Reach::meets_trigger);
  const auto running = reached(group, &core::Reach::same_kernel);
  const auto of = [](const char* what, const Strings& names) {
    return fmt::format("{} {}", what, names.empty() ? "none" : util::join(names, ", "));
  };
  Strings clauses{of("seen in", seen), of("same kernel in", running)};
  if (!finding.triggers.empty()) clauses.push_back(of("trigger met in", meeting));
  return "Your workloads: " + util::join(clauses, "; ");
}

}  // namespace

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string label_of(const Group& group) {
  const auto& finding = group.first();
  const bool is_refusal = finding.is(core::Category::refusal);
  if (is_refusal && finding.origin == Origin::fixed) return "newly supported";
  const std::string noun = is_refusal ? "lost support" : facts_of(finding.kind).badge;
  if (finding.origin != Origin::introduced) return name_of(finding.origin) + (" " + noun);
  return finding.accepted.empty() ? noun : "accepted: " + noun;
}

std::string size_of(const Group& group) {
  if (const auto magnitude = group.magnitude()) return core::growth_text(*magnitude);
  return group.cases > 1 ? util::counted(group.cases, "case") : "";
}

std::string place_of(const Group& group) {
  const auto& finding = group.first();
  const auto& report = group.outcome->report;
  if (report && !finding.case_id.empty()) return place_of_case(*report, group);
  if (finding.is_of_install()) return first_line(finding.summary);
  if (finding.kind == Kind::slower && !core::is_private_id(finding.id))
    return finding.workload + " as a whole";
  return finding.workload + ": " + first_line(finding.summary);
}

std::string heading_of(const Group& group) {
  const auto& finding = group.first();
  const auto where = finding.workload.empty()  ? ""
                     : finding.case_id.empty() ? ": " + finding.workload
                                               : " in " + finding.workload;
  return fmt::format("{} {}{}{}", name_of(finding.origin), name_of(finding.kind), where,
                     group.cases > 1 ? ", " + util::counted(group.cases, "case") : "");
}

std::string effect_of(const Group& group) {
  const auto& finding = group.first();
  if (finding.blocking) return "blocks";
  return finding.accepted.empty() ? "does not block" : "accepted: " + finding.accepted;
}

Strings reach_lines(const Group& group) {
  constexpr std::size_t most_triggers = 5, most_networks = 8;
  const auto& finding = group.first();
  Strings lines;
  for (const auto& trigger : finding.triggers | std::views::take(most_triggers))
    lines.push_back((lines.empty() ? "Trigger: " : "Or: ") + trigger.text());
  const auto& report = group.outcome->report;
  if (!finding.case_id.empty() && report && has_own_workloads(*report))
    lines.push_back(own_reach_line(group));
  if (!finding.networks.empty())
    lines.push_back("Networks: " + some_of(finding.networks, most_networks));
  if (!finding.targets.empty())
    lines.push_back("Seen in creation for other CPUs: " + util::join(finding.targets, ", "));
  return lines;
}

std::string numbers_text(std::span<const Group> groups) {
  std::set<int> numbers;
  for (const auto& group : groups) numbers.insert(group.number);
  Strings ranges;
  for (int first = 0; const int number : numbers) {
    if (!numbers.contains(number - 1)) first = number;
    if (numbers.contains(number + 1)) continue;
    ranges.push_back(first == number ? std::to_string(number)
                                     : fmt::format("{}–{}", first, number));
  }
  return util::join(ranges, ", ");
}

}  // namespace upgate::dashboards
