// Finds fallbacks: cases that go from an optimised implementation to a reference implementation.
// Some "ref" implementations call fast kernels, so timing confirms a fallback wherever it can.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/findings/findings.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

// Each probe takes budget from the models, and widens every interval a little. New fallbacks are
// probed first, and fixed fallbacks only while the total is below `most_with_gains`.
constexpr std::size_t most_probes = 24, most_with_gains = 12;

}  // namespace

std::optional<Which> side_on_reference(const core::Result& result) {
  const bool before = is_reference(result.sides.baseline.implementation);
  if (!result.ran_on_both() || before == is_reference(result.sides.candidate.implementation))
    return std::nullopt;
  return before ? Which::baseline : Which::candidate;
}

std::string fallback_cause(const core::Result& result) {
  return primitive_of(result.id) + " " + implementation_text(result.sides);
}

void choose_probes(core::Report& report) {
  std::size_t count = 0;
  // The screen has timed these.
  const auto networks = networks_by_case(report);
  for (const auto which : {Which::candidate, Which::baseline}) {
    const auto time_of = [which](const core::CaseResult* result) {
      return result->sides[which].traced_time;
    };
    std::map<std::string, core::CaseResult*> longest;
    for (auto& result : report.cases) {
      if (result.depth != core::Depth::checked || result.threads || networks.contains(result.id) ||
          side_on_reference(result) != which)
        continue;
      auto*& chosen = longest[fallback_cause(result)];
      if (chosen == nullptr || time_of(&result) > time_of(chosen)) chosen = &result;
    }
    std::multimap<util::Nanoseconds, core::CaseResult*, std::greater<>> ranked;
    for (const auto& [cause, result] : longest) ranked.emplace(time_of(result), result);
    for (const auto& [time, result] : ranked) {
      if (count >= (which == Which::candidate ? most_probes : most_with_gains)) break;
      result->depth = core::Depth::probed;
      ++count;
    }
  }
}

std::optional<Finding> fallback_of(const core::Result& result) {
  const auto which = side_on_reference(result);
  const bool is_new = which == Which::candidate;
  if (!which || result.speed.change != (is_new ? Change::slower : Change::faster))
    return std::nullopt;
  return Finding{.kind = Kind::fallback,
                 .origin = is_new ? Origin::introduced : Origin::fixed,
                 .summary = fmt::format("the {} runs a reference implementation: {}, speedup {}",
                                        name_of(*which), implementation_text(result.sides),
                                        speedup_text(result.speed)),
                 .growth = 1 / result.speed.speedup.value_or(1),
                 .cause = fallback_cause(result),
                 .implementation = result.sides[*which].implementation};
}

std::optional<Finding> untimed_fallback_of(const core::Result& result) {
  // The reference implementations of these leave the work to fast GEMMs and reorders.
  constexpr auto delegating = "--rnn --sum --concat";
  const bool is_new = is_reference(result.sides.candidate.implementation);
  if (!result.is_only_created() || util::is_listed(primitive_of(result.id), delegating) ||
      is_new == is_reference(result.sides.baseline.implementation))
    return std::nullopt;
  const auto which = is_new ? Which::candidate : Which::baseline;
  return Finding{.kind = Kind::fallback,
                 .origin = is_new ? Origin::introduced : Origin::fixed,
                 .summary = fmt::format("the {} picks a reference implementation: {}",
                                        name_of(which), implementation_text(result.sides)),
                 .cause = fallback_cause(result),
                 .implementation = result.sides[which].implementation};
}

}  // namespace upgate::analysis
