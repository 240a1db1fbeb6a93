#include "runners/search/narrowing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "util/error.hpp"

namespace upgate::runners {
using analysis::Bracket;
namespace {

// Suspects of one sort share their comparisons.
struct Sort {
  bool is_workload = false, is_timed = false;
  std::optional<int> threads;
  auto operator<=>(const Sort&) const = default;
};

// A reading only asks whether more than half of the change is there, and so may stop early.
void ask_for_half(double effect, const Sort& sort, core::Policy& policy) {
  constexpr double beyond_interest = 1000;
  const double half = std::expm1(std::abs(effect) / 2);
  policy = {.thresholds = {sort.is_workload ? beyond_interest : half, half, beyond_interest,
                           beyond_interest},
            .slower_case_blocks_past = std::nullopt};
}

}  // namespace

Narrowing::Narrowing(Steps& steps, const Comparison& whole, std::size_t most_builds,
                     Skipping on_skip)
    : steps_(steps), whole_(whole), most_builds_(most_builds), on_skip_(std::move(on_skip)) {}

void Narrowing::compare(const core::Sides<Point>& ends, const std::vector<Lead>& leads,
                        const std::vector<std::size_t>& chosen, Purpose purpose,
                        const Visit& visit) {
  std::map<Sort, std::vector<std::size_t>> sorts;
  for (const auto index : chosen) {
    const auto& suspect = leads[index].suspect;
    const bool is_workload = suspect.finding.case_id.empty();
    // A name tells a fallback, and only timing proves one. A pass runs only to be timed.
    const bool is_timed =
        is_workload || suspect.is_of_speed() ||
        (suspect.finding.kind == core::Kind::fallback && purpose == Purpose::confirming);
    sorts[{is_workload, is_timed, suspect.threads}].push_back(index);
  }
  for (const auto& [sort, members] : sorts) {
    auto comparison = whole_;
    comparison.cases.clear();
    comparison.threads = sort.threads.value_or(whole_.threads);
    if (!sort.is_timed) comparison.budget.reset();
    std::set<std::string> workloads;
    std::optional<double> least;
    for (const auto index : members) {
      const auto& suspect = leads[index].suspect;
      if (sort.is_workload) workloads.insert(suspect.finding.workload);
      if (!sort.is_workload) comparison.cases.push_back(cases::parse_case(suspect.finding.case_id));
      if (suspect.is_of_speed())
        least = std::min(least.value_or(INFINITY), std::abs(suspect.effect()));
    }
    std::erase_if(comparison.workloads, [&](auto& each) { return !workloads.contains(each.name); });
    if (least && purpose == Purpose::reading) ask_for_half(*least, sort, comparison.policy);
    const auto report =
        steps_.compare(comparison, ends, purpose == Purpose::reading ? "reading" : "confirming");
    // One failed build is enough.
    if (const auto& fault = report.installs.candidate.fault)
      return on_skip_(ends.candidate, fault->summary);
    for (const auto index : members) visit(index, report);
  }
}

void Narrowing::read(const std::vector<Point>& line, std::size_t index,
                     const std::vector<Lead>& leads, std::vector<Bracket>& brackets) {
  std::vector<std::size_t> chosen;
  for (std::size_t lead = 0; lead < leads.size(); ++lead) {
    if (brackets[lead].wants(index)) chosen.push_back(lead);
  }
  std::vector readings(leads.size(), analysis::Reading::neither);
  try {
    compare({line.front(), line[index]}, leads, chosen, Purpose::reading,
            [&](std::size_t lead, const core::Report& report) {
              readings[lead] = analysis::reading_of(leads[lead].suspect, report);
            });
  } catch (const util::InputError& error) {
    // The ends took the same input, so it is this version that installs nothing usable.
    const bool may_quote =
        std::ranges::any_of(whole_.workloads, [](auto& each) { return each.facts.is_private; });
    on_skip_(line[index], may_quote ? "it cannot be used" : error.what());
  }
  for (const auto lead : chosen) brackets[lead].record(index, readings[lead]);
}

std::vector<std::size_t> Narrowing::confirm_all(const std::vector<Point>& line, Bracket::Span span,
                                                std::vector<Lead>& leads,
                                                const std::vector<std::size_t>& chosen) {
  auto doubted = chosen;
  const core::Sides<Point> ends{line[span.low], line[span.high]};
  compare(ends, leads, chosen, Purpose::confirming, [&](auto index, const core::Report& report) {
    auto& lead = leads[index];
    const auto confirmed = analysis::confirmed_by(lead.suspect, report);
    if (!confirmed) return;
    lead.suspect = *confirmed;
    lead.span = span;
    for (const auto which : core::both)
      lead.ends[which] = ends[which].tried(report.installs[which]);
    std::erase(doubted, index);
  });
  return doubted;
}

std::vector<Lead> Narrowing::rest_of(const std::vector<Point>& line, const Lead& whole,
                                     const Lead& part) {
  const auto& thresholds = whole_.policy.thresholds;
  const bool is_case = !whole.suspect.finding.case_id.empty();
  if (std::abs(whole.suspect.effect()) - std::abs(part.suspect.effect()) <=
      std::log1p(is_case ? thresholds.of_case : thresholds.workload))
    return {};
  std::vector<Lead> rest;
  for (const auto span :
       {Bracket::Span{0, part.span.low}, Bracket::Span{part.span.high, line.size() - 1}}) {
    std::vector leads{whole};
    if (span.low < span.high && confirm_all(line, span, leads, {0}).empty())
      rest.push_back(leads[0]);
  }
  return rest;
}

std::vector<Lead> Narrowing::narrow(const std::vector<Point>& line, std::vector<Lead> leads) {
  const Bracket::Span all{0, line.size() - 1};
  std::vector brackets(leads.size(), Bracket(all.high));
  for (std::size_t lead = 0; lead < leads.size(); ++lead) {
    leads[lead].span = all;
    leads[lead].limit = "the versions between do not build, or fail in another way";
    while (const auto index = brackets[lead].next()) {
      if (steps_.builds() >= most_builds_ && !steps_.has_built(line[*index])) {
        has_run_out_ = true;
        leads[lead].limit =
            fmt::format("the search stopped at its limit of {} builds", most_builds_);
        break;
      }
      read(line, *index, leads, brackets);
    }
  }
  // A reading may be wrong, or the change gradual. Then the span before may still hold.
  std::map<Bracket::Span, std::vector<std::size_t>> waiting;
  for (std::size_t lead = 0; lead < leads.size(); ++lead)
    waiting[brackets[lead].spans().back()].push_back(lead);
  while (!waiting.empty()) {
    const auto group = waiting.extract(waiting.begin());
    if (group.key() == all) continue;
    for (const auto lead : confirm_all(line, group.key(), leads, group.mapped())) {
      const auto& spans = brackets[lead].spans();
      waiting[*std::prev(std::ranges::find(spans, group.key()))].push_back(lead);
      leads[lead].limit = leads[lead].suspect.is_of_speed()
                              ? "no narrower step is proven: it is gradual, or the budget too small"
                              : "no narrower step shows it again on new launches";
    }
  }
  for (auto& lead : leads) {
    if (lead.span.high - lead.span.low == 1) lead.limit.clear();
  }
  return leads;
}

}  // namespace upgate::runners
