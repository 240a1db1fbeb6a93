// Puts a verdict into words, which every output has as its first line. Nothing is decided here, and
// nothing that is private is said.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/findings/findings.hpp"
#include "analysis/verdict/verdict.hpp"
#include "core/report/privacy.hpp"
#include "core/report/reach.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

constexpr std::size_t most_named_workloads = 3;

std::string workloads_text(const Strings& names) {
  return names.size() > most_named_workloads ? util::counted(names.size(), "workload")
                                             : util::listed(names);
}

// Blocking findings of each kind, with the workloads that they reach.
class FindingCounts {
 public:
  void add(const Finding& finding, const Strings& workloads = {}) {
    auto& count = counts_[finding.kind];
    for (const auto& key : finding.counted_as()) count.keys.insert(key);
    for (const auto& name : workloads) util::add_once(count.workloads, name);
  }

  // `link` leads to the workloads' names, as in "1 new crash in bert". Empty: they are left out.
  [[nodiscard]] Strings phrases(const std::string& link = "") const {
    return util::map(counts_, [&](auto& entry) {
      const auto& [kind, count] = entry;
      const auto text = facts_of(kind).in_headline.counted(count.keys.size());
      return link.empty() ? text : text + link + workloads_text(count.workloads);
    });
  }

 private:
  struct Count {
    std::set<std::string> keys;
    Strings workloads;
  };
  std::map<Kind, Count> counts_;
};

// "bert is 35 % slower", the largest change first.
Strings changed_workloads(const core::Report& report, Change change) {
  std::multimap<double, std::string> ranked;
  for (const auto& workload : report.without_suites()) {
    if (workload.speed.change != change) continue;
    const double speedup = workload.speed.speedup.value_or(1);
    const auto* finding =
        util::find(report.findings, finding_id(Kind::slower, workload.id), &Finding::id);
    ranked.emplace(std::min(speedup, 1 / speedup),
                   workload.name + " is " + core::change_in_words(speedup) +
                       (finding != nullptr && !finding->accepted.empty() ? " (accepted)" : ""));
  }
  auto phrases = util::map(ranked, [](auto& entry) { return entry.second; });
  if (phrases.size() > most_named_workloads) {
    phrases.resize(most_named_workloads);
    phrases.back() = fmt::format("{} more workloads are {}", ranked.size() - phrases.size() + 1,
                                 name_of(change));
  }
  return phrases;
}

// Empty unless the finding is about a whole workload, and has words of its own.
std::string failure_of_workload(const Finding& finding) {
  if (!finding.case_id.empty() || core::is_private_id(finding.id)) return {};
  if (finding.kind == Kind::build) return finding.workload + " no longer builds";
  if (finding.kind != Kind::wrong_result) return {};
  return finding.workload + (finding.symptom ? " now fails" : " gives other results");
}

// What can be said of the user's workloads if nothing in them blocks, and none is slower.
std::string state_of_workloads(const core::Report& report) {
  const auto is_named_case_affected = [](const Finding& finding) {
    return finding.is_worse() && util::has(finding.reach.workloads, core::Reach::named_cases);
  };
  if (!report.doubts.empty()) return "your workloads may be affected";
  if (std::ranges::any_of(report.workloads, &core::WorkloadResult::is_affected) ||
      std::ranges::any_of(report.findings, is_named_case_affected))
    return "nothing that reaches your workloads blocks";
  if (!report.timing) return "no finding reaches your workloads, whose speed was not measured";
  const auto faster = changed_workloads(report, Change::faster);
  return "your workloads are not affected" +
         (faster.empty() ? "" : ", except that " + util::listed(faster));
}

// Of a private workload that only public findings reach, this is all that may be said.
Strings privately_affected(const core::Report& report, const std::set<std::string>& named) {
  Strings names;
  for (const auto& workload : report.workloads) {
    if (workload.facts.is_private && workload.is_affected && !named.contains(workload.name))
      names.push_back(workload.name + " is affected");
  }
  return names;
}

// First what happens to the user's workloads, and then what blocks elsewhere.
Strings why_it_fails(const core::Report& report) {
  if (const auto* failure = report.blocking_install_failure())
    return {failure->kind == Kind::build ? "the candidate does not build"
                                         : "the candidate crashes on loading"};
  const auto is_slower = [&](const std::string& name) {
    const auto* workload = util::find(report.workloads, name, &core::WorkloadResult::name);
    return workload != nullptr && workload->speed.change == Change::slower;
  };
  Strings phrases;
  FindingCounts seen;
  FindingCounts possible;
  FindingCounts elsewhere;
  std::set<std::string> named;
  const auto reaches = core::public_reaches(report);
  for (std::size_t index = 0; const auto& finding : report.findings) {
    const auto& reach = reaches[index++];
    if (!finding.blocking) continue;
    named.insert(reach.workloads.begin(), reach.workloads.end());
    if (const auto phrase = failure_of_workload(finding); !phrase.empty()) {
      phrases.push_back(phrase);
    } else if (reach.workloads.empty()) {
      elsewhere.add(finding);
    } else if (finding.kind != Kind::slower || !std::ranges::all_of(reach.workloads, is_slower)) {
      const bool is_seen = !reach.seen_in.empty();
      (is_seen ? seen : possible).add(finding, is_seen ? reach.seen_in : reach.workloads);
    }
  }
  util::append(phrases, seen.phrases(report.workloads.empty() ? "" : " in "));
  util::append(phrases, changed_workloads(report, Change::slower));
  util::append(phrases, possible.phrases(" that may reach "));
  const auto hidden = privately_affected(report, named);
  util::append(phrases, hidden);

  const bool tells_apart = has_own_workloads(report) && hidden.empty();
  if (tells_apart && phrases.empty()) phrases.push_back(state_of_workloads(report));
  if (const auto others = util::join(elsewhere.phrases(), ", "); !others.empty())
    phrases.push_back(tells_apart ? "elsewhere: " + others : others);
  return phrases;
}

// A pass must not read as "nothing happened" if the policy let something through.
Strings let_through(const core::Report& report) {
  std::set<std::string> accepted;
  for (const auto& finding : report.findings) {
    if (!finding.accepted.empty()) accepted.insert(finding.cause_or_id());
  }
  const auto [broken, lost] = count_failures(report, Origin::introduced);
  Strings counts;
  if (broken > 0) counts.push_back(util::counted(broken, "new failure"));
  if (lost > 0) counts.push_back(util::counted(lost, "lost case"));
  const auto* none = report.dispatch_only ? "no lost case, crash in creation or blocking fallback"
                                          : "no new crash, wrong result or lost case";
  Strings phrases{counts.empty() ? none : "the policy lets through " + util::listed(counts)};
  if (!accepted.empty()) phrases.push_back(util::counted(accepted.size(), "accepted finding"));
  return phrases;
}

// "not slower: bert, 2 named cases". Workloads whose speed changed have phrases of their own.
Strings other_speeds(const core::Report& report) {
  std::map<std::optional<core::Reading>, Strings> names;
  for (const auto& workload : report.without_suites()) {
    if (!workload.speed.has_changed()) names[workload.speed.reading()].push_back(workload.name);
  }
  std::map<std::optional<core::Reading>, std::size_t> named;
  for (const auto& result : report.named_cases()) ++named[result.speed.reading()];
  for (const auto& [reading, count] : named)
    names[reading].push_back(util::counted(count, "named case"));
  return util::map(names, [](auto& entry) {
    return fmt::format("{}: {}", entry.first ? name_of(*entry.first) : "speed not measured",
                       util::join(entry.second, ", "));
  });
}

Strings why_it_passes(const core::Report& report) {
  if (report.build_only) return {"the candidate builds", "nothing was run"};
  auto phrases = changed_workloads(report, Change::slower);
  util::append(phrases, changed_workloads(report, Change::faster));
  util::append(phrases, let_through(report));
  if (report.dispatch_only) return phrases;
  if (report.timing) {
    util::append(phrases, other_speeds(report));
  } else {
    phrases.emplace_back(report.emulated ? "emulated, so speed was not measured"
                                         : "speed was not measured");
  }
  return phrases;
}

}  // namespace

std::string verdict_reason(const core::Report& report) {
  const bool gives_doubts = report.verdict == Verdict::undecided;
  auto phrases = gives_doubts                      ? Strings{report.doubt()}
                 : report.verdict == Verdict::fail ? why_it_fails(report)
                                                   : why_it_passes(report);
  for (const auto& caveat : report.caveats) {
    if (!gives_doubts || !util::has(report.doubts, caveat, &core::Doubt::caveat))
      phrases.push_back(caveat);
  }
  return util::join(phrases, "; ");
}

}  // namespace upgate::analysis
