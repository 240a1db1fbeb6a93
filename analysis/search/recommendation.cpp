#include "analysis/search/recommendation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/findings/findings.hpp"
#include "core/versions/release.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
using Choice = core::Recommendation::Choice;
namespace {

Status shown_status(const core::Side& side) {
  return is_supported(side) ? Status::ok : side.status;
}

// The worst status among the workload's cases. A refusal counts only if the other side supports the
// case.
Status status_of(const core::Report& report, const core::WorkloadResult& workload, Which which) {
  auto worst = workload.sides[which].status;
  for (const auto& use : workload.uses) {
    const auto& sides = report.find_case(use.case_id).sides;
    const auto own = shown_status(sides[which]);
    if (own == Status::not_run ||
        (own == Status::unsupported && !is_supported(sides[other(which)])))
      continue;
    if (worst == Status::not_run || worst == Status::ok || (is_broken(own) && !is_broken(worst)))
      worst = own;
  }
  return worst;
}

// Calls `visit` with the name, the speed and each side's status of every workload and named case.
template <class Visit>
void each_subject(const core::Report& report, const Visit& visit) {
  for (const auto& workload : report.workloads) {
    visit(workload.name, workload.speed,
          core::each_side([&](auto which) { return status_of(report, workload, which); }));
  }
  for (const auto& result : report.named_cases())
    visit(result.id, result.speed,
          core::each_side([&](auto which) { return shown_status(result.sides[which]); }));
}

bool is_fix(const core::Report& report, const Finding& finding) {
  return finding.origin == Origin::fixed && !finding.case_id.empty() && finding.is_defect() &&
         report.find_case(finding.case_id).named;
}

// What is still wrong with a required case; empty if nothing is. A reference kernel counts only if
// some version was measured to fix that fallback.
std::string missing_fix(const std::string& id, const core::Report& report,
                        const std::vector<Offer>& offers) {
  const auto& side = report.find_case(id).sides.candidate;
  if (!is_supported(side)) return name_of(side.status);
  if (side.failures > 0) return "flaky";
  const bool is_fixed_elsewhere = std::ranges::any_of(offers, [&](const Offer& offer) {
    return std::ranges::any_of(offer.report.findings, [&](const Finding& finding) {
      return finding.kind == Kind::fallback && finding.case_id == id &&
             is_fix(offer.report, finding);
    });
  });
  return is_fixed_elsewhere && is_reference(side.implementation) ? "a reference kernel" : "";
}

Choice choice_of(const Offer& offer, const std::vector<Offer>& offers, const Demands& demands) {
  const auto& report = offer.report;
  Choice choice{offer.install, offer.is_release, report.verdict};
  each_subject(report, [&](auto& /*name*/, const core::Speed& speed, const auto& statuses) {
    choice.cells.push_back({statuses.candidate, speed});
  });
  choice.fixes = std::ranges::count_if(report.findings, std::bind_front(is_fix, std::cref(report)));
  if (report.verdict != Verdict::pass) choice.objections.push_back(report.reason);
  const auto object = [&](const std::string& objection) {
    choice.objections.push_back(objection);
    choice.verdict = Verdict::fail;
  };
  for (const auto& id : demands.required) {
    if (report.find_case(id).sides.candidate.status == Status::not_run &&
        report.verdict != Verdict::pass)
      continue;
    if (const auto missing = missing_fix(id, report, offers); !missing.empty())
      object(fmt::format("it lacks the fix for {} ({})", id, missing));
  }
  if (!offer.is_release && !demands.takes_unreleased) object("it is no formal release");
  return choice;
}

// Gives each takeable choice an overall speed. That is the geometric mean over the workloads that
// were timed on every choice or, if there are none, over such named cases. One case that is a
// hundred times faster must not outvote a model.
void weigh(core::Recommendation& found, const std::vector<std::size_t>& takeable,
           std::size_t workloads) {
  std::vector<std::size_t> counted;
  for (std::size_t subject = 0; subject < found.subjects.size(); ++subject) {
    if (subject == workloads && !counted.empty()) break;
    if (std::ranges::all_of(takeable, [&](auto index) {
          return found.choices[index].cells[subject].speed.interval.has_value();
        }))
      counted.push_back(subject);
  }
  if (counted.empty()) return;
  for (const auto index : takeable) {
    auto& choice = found.choices[index];
    double speedup = 1;
    core::Interval interval{1, 1};
    const auto root = [&](double ratio) {
      return std::pow(ratio, 1 / static_cast<double>(counted.size()));
    };
    for (const auto subject : counted) {
      const auto& speed = choice.cells[subject].speed;
      const auto own = speed.interval.value_or(core::Interval{});
      speedup *= root(speed.speedup.value_or(1));
      interval = {interval.low * root(own.low), interval.high * root(own.high)};
    }
    choice.speed = {.speedup = speedup, .interval = interval};
  }
}

bool is_clearly_slower(const Choice& one, const Choice& other) {
  const auto &slow = one.speed, &fast = other.speed;
  return slow.interval && fast.interval && slow.speedup && fast.speedup &&
         slow.interval->high < fast.interval->low &&
         *fast.speedup / *slow.speedup > 1 + core::Thresholds{}.workload;
}

std::string reason_for(const Choice& choice, const core::Report& report, const Demands& demands,
                       std::size_t takeable, std::size_t peers, std::size_t as_fast) {
  Strings phrases{"no new blocking finding"};
  util::append(phrases, report.caveats);
  if (!demands.required.empty()) phrases.emplace_back("it has every required fix");
  if (choice.fixes > 0) phrases.push_back("it fixes " + util::counted(choice.fixes, "named case"));
  phrases.push_back(choice.speed.speedup ? "speedup " + speedup_text(choice.speed)
                                         : "its speed was not measured");
  phrases.push_back(takeable == 1  ? "no other version qualifies"
                    : peers == 1   ? "no other fixes as many"
                    : as_fast == 1 ? fmt::format("it is the fastest of {}", peers)
                                   : fmt::format("it is the newest of {} that were not told apart "
                                                 "by speed",
                                                 as_fast));
  return fmt::format("take {}: {}", choice.install.text(), util::join(phrases, "; "));
}

void choose(core::Recommendation& found, std::vector<std::size_t> left,
            const std::vector<Offer>& offers, const Demands& demands) {
  const auto& choices = found.choices;
  const auto takeable = left.size();
  const auto fixes_of = [&](auto index) { return choices[index].fixes; };
  const auto most = fixes_of(std::ranges::max(left, {}, fixes_of));
  std::erase_if(left, [&](auto index) { return fixes_of(index) < most; });
  const auto peers = left;
  std::erase_if(left, [&](auto index) {
    return std::ranges::any_of(
        peers, [&](auto peer) { return is_clearly_slower(choices[index], choices[peer]); });
  });
  const auto chosen = std::ranges::max(left, {}, [&](auto index) {
    return std::pair{core::version_of_tag("v" + choices[index].install.version), index};
  });
  found.verdict = Verdict::pass;
  found.reason = reason_for(choices[chosen], offers[chosen].report, demands, takeable, peers.size(),
                            left.size());
  found.chosen = chosen;
}

}  // namespace

core::Recommendation recommend(const core::Tried& baseline, const std::vector<Offer>& offers,
                               const Demands& demands,
                               const std::vector<core::NotTested>& skipped) {
  // A report with an unusable candidate has run nothing on the baseline either.
  const auto& fullest = std::ranges::max_element(offers, {}, [](const Offer& offer) {
                          return offer.report.checking.has_value();
                        })->report;
  core::Recommendation found{.target = fullest.target,
                             .cpu = fullest.cpu,
                             .isa = fullest.isa,
                             .threads = fullest.threads,
                             .baseline = baseline,
                             .skipped = skipped};
  each_subject(fullest, [&](const std::string& name, auto& /*speed*/, const auto& statuses) {
    found.subjects.push_back({name, util::has(demands.required, name), statuses.baseline});
  });
  std::vector<std::size_t> takeable;
  auto open = util::map(skipped, &core::NotTested::what);
  for (const auto& offer : offers) {
    const auto& choice = found.choices.emplace_back(choice_of(offer, offers, demands));
    if (choice.verdict == Verdict::pass) takeable.push_back(found.choices.size() - 1);
    if (choice.verdict == Verdict::undecided) open.push_back(choice.install.text());
  }
  if (!takeable.empty()) {
    weigh(found, takeable, fullest.workloads.size());
    choose(found, takeable, offers, demands);
    for (const auto& each : skipped) found.reason += "; " + each.what + " was skipped";
  } else if (open.empty()) {
    found.verdict = Verdict::fail;
    found.reason = fmt::format("there is none to take; stay with {}", baseline.text());
  } else {
    found.reason =
        fmt::format("none can be recommended yet; {} could not be judged", util::join(open, ", "));
  }
  return found;
}

}  // namespace upgate::analysis
