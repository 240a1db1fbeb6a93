// The findings that a bisection follows, and how other versions stand towards them.
#include <algorithm>
#include <cmath>

#include "analysis/findings/findings.hpp"
#include "analysis/search/bisection.hpp"
#include "core/report/privacy.hpp"
#include "util/ranges.hpp"

namespace upgate::analysis {
namespace {

// The result of the finding's case or workload; null if the report has none.
const core::Result* result_for(const Finding& finding, const core::Report& report) {
  if (!finding.case_id.empty()) return util::find(report.cases, finding.case_id, &core::Result::id);
  return util::find(report.workloads, finding.workload, &core::WorkloadResult::name);
}

// Whether `side` fails as `bad` does. Empty if it fails in another way, or only now and then.
std::optional<bool> has_failure(const core::Side& side, const core::Side& bad,
                                const core::Side& good) {
  // If a harmless fault became a harmful one, both ends are wrong and only the symptom differs.
  if (side.status == bad.status)
    return bad.status != good.status || !side.symptom.is_like(good.symptom);
  if (is_supported(side) ? side.failures == 0 : side.status == good.status) return false;
  return std::nullopt;
}

}  // namespace

double Suspect::effect() const { return is_of_speed() ? std::log(finding.growth.value_or(1)) : 0; }

bool can_be_traced(const Finding& finding) {
  return !finding.is(core::Category::cost) && finding.kind != Kind::build &&
         !finding.is_of_install() && finding.targets.empty() &&
         (finding.origin == Origin::introduced || finding.origin == Origin::fixed);
}

std::vector<Suspect> suspects_in(const core::Report& report) {
  const auto hidden = core::private_cases(report);
  std::vector<Suspect> suspects;
  for (const auto& finding : report.findings) {
    const auto* result = can_be_traced(finding) ? result_for(finding, report) : nullptr;
    if (result == nullptr) continue;
    Suspect suspect{
        finding, result->sides, {}, hidden.contains(finding.case_id), finding.is_worse()};
    const auto* user = util::find(report.workloads, finding.workload, &core::WorkloadResult::name);
    const bool has_private_user = user != nullptr && user->facts.is_private;
    if (finding.case_id.empty()) {
      suspect.is_private = has_private_user;
    } else {
      const auto& of_case = report.find_case(finding.case_id);
      suspect.threads = of_case.threads;
      suspect.is_pursued = suspect.is_pursued || of_case.named;
      // The case is public, but the fact that this workload uses it is private.
      if (has_private_user && !suspect.is_private) suspect.finding.workload.clear();
    }
    suspects.push_back(std::move(suspect));
  }
  return suspects;
}

Reading reading_of(const Suspect& suspect, const core::Report& report) {
  const auto* result = result_for(suspect.finding, report);
  if (result == nullptr) return Reading::neither;
  const auto& side = result->sides.candidate;
  if (suspect.is_of_speed()) {
    const auto speedup = result->speed.speedup;
    if (!speedup) return Reading::neither;
    return -std::log(*speedup) / suspect.effect() > 0.5 ? Reading::after : Reading::before;
  }
  const bool is_new = suspect.finding.origin == Origin::introduced;
  std::optional<bool> is_bad;
  if (suspect.finding.kind != Kind::fallback) {
    const auto bad = is_new ? Which::candidate : Which::baseline;
    is_bad = has_failure(side, suspect.sides[bad], suspect.sides[other(bad)]);
  } else if (is_supported(side)) {
    is_bad = is_reference(side.implementation);
  }
  if (!is_bad) return Reading::neither;
  return *is_bad == is_new ? Reading::after : Reading::before;
}

std::optional<Suspect> confirmed_by(const Suspect& suspect, const core::Report& report) {
  const auto& old = suspect.finding;
  const auto found = std::ranges::find_if(report.findings, [&](const Finding& finding) {
    return finding.kind == old.kind && finding.origin == old.origin &&
           finding.case_id == old.case_id &&
           (!old.case_id.empty() || finding.workload == old.workload);
  });
  const auto* result = result_for(old, report);
  if (found == report.findings.end() || result == nullptr) return std::nullopt;
  auto confirmed = suspect;
  confirmed.finding = *found;
  confirmed.finding.workload = old.workload;
  confirmed.sides = result->sides;
  return confirmed;
}

}  // namespace upgate::analysis
