#include "dashboards/wording/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/report/reach.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
using core::Part;
namespace {

std::string title_of(Part part, const core::Review& review) {
  const bool has_workloads = std::ranges::any_of(
      core::reported(review.outcomes), [](auto& job) { return has_own_workloads(job.second); });
  if (is_on_screen(part) && !has_workloads) return "Findings";
  return std::array{"In your workloads", "Elsewhere in the library", "Not this upgrade's doing",
                    "Fixed or newly supported"}
      .at(static_cast<std::size_t>(part));
}

// Which groups start a line.
std::vector<bool> choose_starts(std::span<const Group> groups, std::size_t most_lines) {
  std::vector<bool> starts(groups.size(), true);
  std::vector<std::size_t> waiting;
  std::size_t lines = 0;
  for (std::size_t index = 0; index < groups.size() && is_on_screen(groups[index].part());
       ++index) {
    starts[index] = index == 0 || groups[index].rank() != groups[index - 1].rank();
    if (starts[index]) ++lines;
    if (!starts[index] && groups[index].number != groups[index - 1].number)
      waiting.push_back(index);
  }
  std::ranges::stable_sort(waiting, {}, [&](std::size_t index) {
    const auto& group = groups[index];
    const auto& finding = group.first();
    // A slower layer only explains its workload's line, so a failure elsewhere tells more.
    return std::tuple(!finding.blocking, !finding.is_worse(),
                      !finding.is_failure() && !finding.case_id.empty(),
                      finding.blocking ? group.part() : Part::own, !finding.is_of_speed(),
                      -group.magnitude().value_or(1));
  });
  for (const auto index : waiting) starts[index] = ++lines <= most_lines;
  return starts;
}

}  // namespace

std::vector<OutlineSection> outline_of(const core::Review& review, std::span<const Group> groups,
                                       std::size_t most_lines) {
  const auto starts = choose_starts(groups, most_lines);
  std::vector<OutlineSection> sections;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const auto part = groups[index].part();
    if (sections.empty() || sections.back().part != part)
      sections.push_back({part, title_of(part, review)});
    auto& lines = sections.back().lines;
    if (starts[index]) lines.push_back(groups.subspan(index, 0));
    lines.back() = {lines.back().data(), lines.back().size() + 1};
  }
  return sections;
}

std::string folded_text(OutlineLine line) {
  std::set<int> others;
  std::set<const core::Outcome*> other_jobs;
  for (const auto& group : line) {
    if (group.number != line.front().number) {
      others.insert(group.number);
    } else if (group.outcome != line.front().outcome) {
      other_jobs.insert(group.outcome);
    }
  }
  Strings phrases;
  if (!other_jobs.empty())
    phrases.push_back("also on " + util::counted(other_jobs.size(), "other job"));
  if (!others.empty())
    phrases.push_back(fmt::format("and {} {}", util::count_text(others.size()),
                                  line.front().magnitude() ? "smaller" : "more"));
  return util::join(phrases, ", ");
}

std::string also_text(const core::Review& review, std::span<const Group> groups) {
  const auto those = [&](Part part, const auto& is_kept) {
    return util::filter(std::vector(groups.begin(), groups.end()), [&](const Group& group) {
      return group.part() == part && is_kept(group.first());
    });
  };
  const auto is = [](core::Category category) {
    return [category](const core::Finding& finding) { return finding.is(category); };
  };
  const auto is_flaky = [](auto& finding) { return finding.origin == Origin::flaky; };
  Strings phrases;
  const auto add = [&](const std::vector<Group>& some, core::Noun noun, bool counts_cases = false) {
    std::set<int> causes;  // jobs can share a cause, and causes can share a case
    std::set<std::string> cases;
    for (const auto& group : some) {
      causes.insert(group.number);
      for (const auto* finding : group.findings)
        cases.insert(finding->cases.begin(), finding->cases.end());
    }
    const auto count = counts_cases ? cases.size() : causes.size();
    if (count > 0)
      phrases.push_back(fmt::format("{} (no. {})", noun.counted(count), numbers_text(some)));
  };
  add(those(Part::shared, is_flaky), {"flaky failure", "flaky failures"});
  add(those(Part::shared, std::not_fn(is_flaky)), {"old failure", "old failures"});
  add(those(Part::fixed, is(core::Category::breakage)), {"fix", "fixes"});
  add(those(Part::fixed, is(core::Category::refusal)), {"case gained", "cases gained"}, true);
  add(those(Part::fixed, is(core::Category::fallback)), {"fallback gone", "fallbacks gone"});
  std::size_t faster = 0;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    faster += std::ranges::count_if(report.findings, [](const core::Finding& finding) {
      return finding.kind == Kind::faster && !finding.case_id.empty();
    });
  }
  if (faster > 0) phrases.push_back(util::counted(faster, "faster case"));
  return util::join(phrases, ", ");
}

}  // namespace upgate::dashboards
