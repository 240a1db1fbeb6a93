#include "core/report/groups.hpp"

#include <algorithm>
#include <map>

#include "core/report/privacy.hpp"
#include "util/ranges.hpp"

namespace upgate::core {
namespace {

void sort_by_consequence(std::vector<Group>& groups) {
  std::ranges::stable_sort(groups, {}, [](const Group& group) {
    return std::tuple(group.rank(), -group.magnitude().value_or(1),
                      -static_cast<std::ptrdiff_t>(group.cases));
  });
}

}  // namespace

Part Group::part() const {
  const auto& finding = first();
  const bool matters = finding.is_worse() || finding.blocking;
  if (!finding.reach.seen_in.empty() ||
      (matters && std::ranges::any_of(findings, &Finding::reaches_workloads)))
    return Part::own;
  if (matters) return Part::elsewhere;
  return finding.origin == Origin::fixed ? Part::fixed : Part::shared;
}

std::optional<double> Group::magnitude() const {
  std::optional<double> largest;
  for (const auto* finding : findings) {
    if (const double growth = finding->growth.value_or(0); growth > 0)
      largest = std::max({largest.value_or(1), growth, 1 / growth});
  }
  return largest;
}

Group::Rank Group::rank() const {
  const auto& finding = first();
  return {part(),       !finding.blocking,        finding.origin,
          finding.kind, finding.accepted.empty(), !finding.case_id.empty()};
}

std::vector<Group> groups_of(const Report& report) {
  std::vector<Group> groups;
  std::map<std::tuple<std::string, std::string, bool>, std::size_t> places;
  for (const auto& finding : report.findings) {
    if (finding.kind == Kind::faster) continue;
    const auto [place, is_new] = places.try_emplace(
        {finding.cause_or_id(), finding.accepted, finding.blocking}, groups.size());
    auto& group =
        is_new ? groups.emplace_back(Group{.number = finding.number}) : groups[place->second];
    group.findings.push_back(&finding);
    group.cases += finding.cases.size();
  }
  sort_by_consequence(groups);
  return groups;
}

std::vector<Group> groups_of(const Review& review) {
  std::vector<Group> all;
  std::map<std::string, int> numbers;
  for (int last = 0; const auto& [outcome, report] : reported(review.outcomes)) {
    const int offset = last;
    for (auto& group : groups_of(report)) {
      group.outcome = &outcome;
      group.number += offset;
      // A private id is only a position in its report.
      if (const auto& cause = group.first().cause_or_id(); !is_private_id(cause))
        group.number = numbers.try_emplace(cause, group.number).first->second;
      last = std::max(last, group.number);
      all.push_back(std::move(group));
    }
  }
  sort_by_consequence(all);
  std::map<std::pair<int, Group::Rank>, std::size_t> places;
  for (const auto& group : all) places.try_emplace({group.number, group.rank()}, places.size());
  std::ranges::stable_sort(
      all, {}, [&](const Group& group) { return places.at({group.number, group.rank()}); });
  return all;
}

void number_findings(Report& report, std::span<const Finding> earlier) {
  std::map<std::string, int> numbers;
  int last = 0;
  for (const auto& finding : earlier) {
    if (finding.number > 0) last = std::max(last, numbers[finding.cause_or_id()] = finding.number);
  }
  for (const auto& group : groups_of(report)) {
    if (numbers.try_emplace(group.first().cause_or_id(), last + 1).second) ++last;
  }
  for (auto& finding : report.findings)
    finding.number = util::value_or(numbers, finding.cause_or_id());
}

}  // namespace upgate::core
