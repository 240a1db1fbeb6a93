#include "runners/search/binary_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "util/error.hpp"

namespace upgate::runners {
using analysis::Bracket;
namespace {

// Suspects that agree in these fields are tested in one comparison.
struct Batch {
  bool is_workload = false, is_timed = false;
  std::optional<int> threads;
  auto operator<=>(const Batch&) const = default;
};

// A reading only has to tell whether more than half of the change is there. With that as its
// threshold, the timing can stop early.
void require_half_the_effect(double effect, const Batch& batch, core::Policy& policy) {
  constexpr double beyond_interest = 1000;
  const double half = std::expm1(std::abs(effect) / 2);
  policy = {.thresholds = {batch.is_workload ? beyond_interest : half, half, beyond_interest,
                           beyond_interest},
            .slower_case_blocks_past = std::nullopt};
}

}  // namespace

BinarySearch::BinarySearch(StepJournal& journal, const Comparison& comparison,
                           std::size_t most_builds, SkipHandler on_skip)
    : journal_(journal),
      comparison_(comparison),
      most_builds_(most_builds),
      on_skip_(std::move(on_skip)) {}

void BinarySearch::compare(const core::Sides<Revision>& ends,
                           const std::vector<TrackedSuspect>& suspects,
                           const std::vector<std::size_t>& chosen, Purpose purpose,
                           const ReportHandler& on_report) {
  std::map<Batch, std::vector<std::size_t>> batches;
  for (const auto index : chosen) {
    const auto& suspect = suspects[index].suspect;
    const bool is_workload = suspect.finding.case_id.empty();
    // The implementation's name is enough to spot a fallback, but confirming it needs timing. A
    // workload's pass runs only when it is timed.
    const bool is_timed =
        is_workload || suspect.is_of_speed() ||
        (suspect.finding.kind == core::Kind::fallback && purpose == Purpose::confirming);
    batches[{is_workload, is_timed, suspect.threads}].push_back(index);
  }
  for (const auto& [batch, members] : batches) {
    auto comparison = comparison_;
    comparison.cases.clear();
    comparison.threads = batch.threads.value_or(comparison_.threads);
    if (!batch.is_timed) comparison.budget.reset();
    std::set<std::string> workloads;
    std::optional<double> least;
    for (const auto index : members) {
      const auto& suspect = suspects[index].suspect;
      if (batch.is_workload) workloads.insert(suspect.finding.workload);
      if (!batch.is_workload)
        comparison.cases.push_back(cases::parse_case(suspect.finding.case_id));
      if (suspect.is_of_speed())
        least = std::min(least.value_or(INFINITY), std::abs(suspect.effect()));
    }
    std::erase_if(comparison.workloads, [&](auto& each) { return !workloads.contains(each.name); });
    if (least && purpose == Purpose::reading)
      require_half_the_effect(*least, batch, comparison.policy);
    const auto report =
        journal_.compare(comparison, ends, purpose == Purpose::reading ? "reading" : "confirming");
    // After a failed build, the other batches would only fail in the same way.
    if (const auto& fault = report.installs.candidate.fault)
      return on_skip_(ends.candidate, fault->summary);
    for (const auto index : members) on_report(index, report);
  }
}

void BinarySearch::read(const std::vector<Revision>& versions, std::size_t index,
                        const std::vector<TrackedSuspect>& suspects,
                        std::vector<Bracket>& brackets) {
  std::vector<std::size_t> chosen;
  for (std::size_t each = 0; each < suspects.size(); ++each) {
    if (brackets[each].wants(index)) chosen.push_back(each);
  }
  std::vector readings(suspects.size(), analysis::Reading::neither);
  try {
    compare({versions.front(), versions[index]}, suspects, chosen, Purpose::reading,
            [&](std::size_t each, const core::Report& report) {
              readings[each] = analysis::reading_of(suspects[each].suspect, report);
            });
  } catch (const util::InputError& error) {
    // The first and last versions accepted the same input, so this version's install is at fault.
    const bool may_quote = std::ranges::any_of(comparison_.workloads,
                                               [](auto& each) { return each.facts.is_private; });
    on_skip_(versions[index], may_quote ? "it cannot be used" : error.what());
  }
  for (const auto each : chosen) brackets[each].record(index, readings[each]);
}

std::vector<std::size_t> BinarySearch::confirm_all(const std::vector<Revision>& versions,
                                                   Bracket::Span span,
                                                   std::vector<TrackedSuspect>& suspects,
                                                   const std::vector<std::size_t>& chosen) {
  auto doubted = chosen;
  const core::Sides<Revision> ends{versions[span.low], versions[span.high]};
  compare(ends, suspects, chosen, Purpose::confirming, [&](auto index, const core::Report& report) {
    auto& tracked = suspects[index];
    const auto confirmed = analysis::confirmed_by(tracked.suspect, report);
    if (!confirmed) return;
    tracked.suspect = *confirmed;
    tracked.span = span;
    for (const auto which : core::both)
      tracked.ends[which] = ends[which].tried(report.installs[which]);
    std::erase(doubted, index);
  });
  return doubted;
}

std::vector<TrackedSuspect> BinarySearch::rest_of(const std::vector<Revision>& versions,
                                                  const TrackedSuspect& whole,
                                                  const TrackedSuspect& part) {
  const auto& thresholds = comparison_.policy.thresholds;
  const bool is_case = !whole.suspect.finding.case_id.empty();
  if (std::abs(whole.suspect.effect()) - std::abs(part.suspect.effect()) <=
      std::log1p(is_case ? thresholds.of_case : thresholds.workload))
    return {};
  std::vector<TrackedSuspect> rest;
  for (const auto span :
       {Bracket::Span{0, part.span.low}, Bracket::Span{part.span.high, versions.size() - 1}}) {
    std::vector suspects{whole};
    if (span.low < span.high && confirm_all(versions, span, suspects, {0}).empty())
      rest.push_back(suspects[0]);
  }
  return rest;
}

std::vector<TrackedSuspect> BinarySearch::narrow(const std::vector<Revision>& versions,
                                                 std::vector<TrackedSuspect> suspects) {
  const Bracket::Span all{0, versions.size() - 1};
  std::vector brackets(suspects.size(), Bracket(all.high));
  for (std::size_t each = 0; each < suspects.size(); ++each) {
    suspects[each].span = all;
    suspects[each].limit = "the versions between do not build, or fail in another way";
    while (const auto index = brackets[each].next()) {
      if (journal_.builds() >= most_builds_ && !journal_.has_built(versions[*index])) {
        has_run_out_ = true;
        suspects[each].limit =
            fmt::format("the search stopped at its limit of {} builds", most_builds_);
        break;
      }
      read(versions, *index, suspects, brackets);
    }
  }
  // A span may fail to be confirmed because a reading was wrong or the change is gradual. The
  // previous, wider span is then tried.
  std::map<Bracket::Span, std::vector<std::size_t>> waiting;
  for (std::size_t each = 0; each < suspects.size(); ++each)
    waiting[brackets[each].spans().back()].push_back(each);
  while (!waiting.empty()) {
    const auto group = waiting.extract(waiting.begin());
    if (group.key() == all) continue;
    for (const auto each : confirm_all(versions, group.key(), suspects, group.mapped())) {
      const auto& spans = brackets[each].spans();
      waiting[*std::prev(std::ranges::find(spans, group.key()))].push_back(each);
      suspects[each].limit =
          suspects[each].suspect.is_of_speed()
              ? "no narrower step is proven: it is gradual, or the budget too small"
              : "no narrower step shows it again on new launches";
    }
  }
  for (auto& tracked : suspects) {
    if (tracked.span.high - tracked.span.low == 1) tracked.limit.clear();
  }
  return suspects;
}

}  // namespace upgate::runners
