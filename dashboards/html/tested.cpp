// What a review did not test, and exactly what it did.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/headline.hpp"
#include "dashboards/wording/whole_program.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

View not_tested_view(const core::Review& review) {
  return util::map(not_tested_by_job(review), [](auto& of_job) {
    return View{
        {"what", of_job.first.what}, {"reason", of_job.first.reason}, {"job", of_job.second}};
  });
}

View installs_view(const core::Sides<core::InstallFacts>& installs) {
  using Install = core::InstallFacts;
  auto rows = View::array();
  const auto add = [&](const char* name, const auto& text_of) {
    const std::string before = std::invoke(text_of, installs.baseline);
    const std::string after = std::invoke(text_of, installs.candidate);
    if (!before.empty() || !after.empty())
      rows.push_back({{"name", name}, {"baseline", before}, {"candidate", after}});
  };
  add("Asked for", &Install::spec);
  add("From", &Install::origin);
  add("Version", [](const Install& each) { return each.threads ? each.version : "not loaded"; });
  add("Commit", &Install::commit);
  add("SHA-256", &Install::sha256);
  add("Build options", [](const Install& each) { return util::join(each.build_options, " "); });
  add("Remedies", [](const Install& each) { return util::join(each.remedies, "; "); });
  add("Runtime", &Install::runtime);
  add("ISA", &Install::isa);
  add("Library size", [](const Install& each) { return each.size ? size_text(*each.size) : ""; });
  return rows;
}

std::string workload_fact(const core::WorkloadResult& workload) {
  const auto title = workload_title(workload.name);
  if (workload.is_hidden()) return title + " (private)";
  if (const auto& command = workload.facts.command)
    return command->run.empty() ? title + " (a build)"
                                : fmt::format("{} ({})", title, util::shell_line(command->run));
  const auto coverage = coverage_of(workload.uses, workload.facts.skipped);
  const auto share = workload.facts.skipped.empty()
                         ? ""
                         : fmt::format(", replaying {} of its calls",
                                       util::part_text(coverage.of_calls.value_or(0)));
  return fmt::format("{} ({})", title,
                     util::join_filled({util::counted(workload.uses.size(), "case") + share,
                                        whole_program_text(workload.facts, workload.speed.speedup)},
                                       "; "));
}

View facts_view(const core::Report& report) {
  auto facts = View::array();
  const auto add = [&](const char* name, const Strings& phrases) {
    if (const auto value = util::join_filled(phrases, "; "); !value.empty())
      facts.push_back({{"name", name}, {"value", value}});
  };
  add("Machine", {report.cpu, report.emulated ? "emulated" : "",
                  report.build_only ? "only built" : setting_text(report)});
  add("Workloads", util::map(report.workloads, workload_fact));
  if (!report.cases.empty()) {
    add("Checked",
        {checked_text(report) + (report.checking ? ", in " + span_text(*report.checking) : "")});
  }
  add("Explored", {explored_text(report)});
  std::map<core::Reading, std::size_t> counts;
  for (const auto& result : report.cases) {
    if (const auto reading = result.speed.reading()) ++counts[*reading];
  }
  Strings timed{report.timing ? "for " + span_text(*report.timing) : "nothing"};
  for (const auto& [reading, count] : counts)
    timed.push_back(util::counted(count, "case") + " " + name_of(reading));
  add("Timed", timed);
  auto policy = report.unused_policy;
  policy.insert(policy.begin(), report.policy.file.empty() ? "the defaults" : report.policy.file);
  add("Policy", policy);
  if (report.verdict == Verdict::fail) add("A pass would also need", {report.doubt()});
  return facts;
}

}  // namespace

View tested_view(const core::Review& review) {
  View view{{"not_tested", not_tested_view(review)}, {"runs", View::array()}};
  view["has_not_tested"] = !view["not_tested"].empty();
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    view["runs"].push_back({{"job", outcome.name},
                            {"facts", facts_view(report)},
                            {"installs", installs_view(report.installs)}});
  }
  return view;
}

}  // namespace upgate::dashboards
