#include "runners/reproducer/bug_report.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>

#include "analysis/findings/findings.hpp"
#include "analysis/search/shrinking.hpp"
#include "cases/cpp_call.hpp"
#include "installs/build_step.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/compare/side_checker.hpp"
#include "runners/reproducer/program.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

constexpr auto longest_shrinking = std::chrono::minutes(5);

// The worst finding of a kind that gets a bug report.
std::optional<core::Finding> bug_in(const core::Report& report) {
  // A fallback says more than the slowdown that comes with it.
  const auto rank = [](const auto& finding) {
    return std::pair{finding.is_of_speed(), finding.kind};
  };
  std::optional<core::Finding> worst;
  for (const auto& finding : report.findings) {
    if (std::string_view(facts_of(finding.kind).complaint).empty()) continue;
    if (finding.origin == core::Origin::fixed || finding.origin == core::Origin::flaky) continue;
    if (!worst || rank(finding) < rank(*worst)) worst = finding;
  }
  return worst;
}

core::Side checked_on(const Worker& worker, const cases::Case& each) {
  std::atomic<std::size_t> done = 0;
  return Checker(worker).check(std::array{&each}, done).front();
}

cases::Case smallest_like(const Contenders& contenders, core::BugReport& bug,
                          util::Progress& progress) {
  auto workers = contenders.workers();
  // A smaller case that hangs is another bug, and not worth waiting for.
  auto& timeout = workers.candidate.timeout;
  if (bug.finding.kind != Kind::timeout)
    timeout =
        std::min(timeout, 2 * bug.report.checking.value_or(timeout) + std::chrono::seconds(1));
  const auto cause_at = [](const std::string& id, const core::Side& side) {
    return analysis::cause_of(id, side.failure(), side.implementation);
  };
  const auto cause = cause_at(bug.original, bug.report.cases.front().sides.candidate);
  const auto machine = installs::share_machine(progress);
  const auto deadline = Clock::now() + longest_shrinking;
  progress.begin("Shrinking the case");
  return analysis::shrink(cases::parse_case(bug.original), [&](const cases::Case& each) {
    bug.is_smallest = Clock::now() < deadline;
    if (!bug.is_smallest) return false;
    ++bug.attempts;
    if (cause_at(each.id, checked_on(workers.candidate, each)) != cause) return false;
    if (!bug.has_good_version()) return true;
    const auto good = checked_on(workers.baseline, each);
    return analysis::is_supported(good) && good.failures == 0;
  });
}

bool has_api(const core::InstallFacts& facts) {
  return util::parse_number<int>(util::split(facts.version, '.').front()) >= 3;
}

// Returns why no program can be written, or nothing on success.
std::string write_program(const Contenders& contenders, util::Seconds patience,
                          core::BugReport& bug) {
  constexpr std::int64_t most_results = 48;
  constexpr std::size_t enough_values = 13;
  const auto problem = cases::parse_case(bug.finding.case_id).problem;
  if (!has_api(bug.report.installs.candidate))
    return "programs are written for oneDNN 3's API only";
  if (auto refusal = signature_of(problem).refusal; !refusal.empty()) return refusal;
  const bool is_wrong = bug.finding.kind == Kind::wrong_result;
  auto done =
      Launch(contenders.workers().candidate)
          .ask(core::protocol::Explain{problem, is_wrong ? most_results : 0,
                                       bug.report.cases.front().sides.candidate.symptom.index});
  if (!done) return "the worker could not work out the expected results";
  for (auto& operand : done->operands) {
    if (!is_wrong) operand.values.resize(std::min(operand.values.size(), enough_values));
  }
  bug.source = fmt::format("// {}\n{}", bug.finding.case_id,
                           program_for(problem, done->operands, bug.finding, patience,
                                       bug.report.installs.candidate.threading == "threadpool"));
  return {};
}

// Returns why the program does not show the bug, or nothing if it does.
std::string try_program(const Contenders& contenders, core::BugReport& bug) {
  constexpr std::size_t longest_output = 2000;
  // A memory bug may depend on the addresses that a run gets.
  constexpr int runs_to_fail = 12;
  const bool must_fail = bug.finding.is_failure();
  bool was_refused = false;
  for (const auto which : {Which::candidate, Which::baseline}) {
    if (which == Which::baseline &&
        !(bug.has_good_version() && has_api(bug.report.installs[which])))
      continue;
    try {
      const auto output = contenders.run_program(
          which, bug.source, must_fail && which == Which::candidate ? runs_to_fail : 1);
      const auto exit = output.exit.unwrapped();
      was_refused = was_refused || exit.code == 2;
      bug.runs[which] = {!exit.ok(),
                         util::trim((output.out + output.err).substr(0, longest_output)) + "\n[" +
                             exit.text() + "]"};
    } catch (const installs::BuildError& error) {
      return fmt::format("the program does not compile against {}: {}", bug.ends[which].text(),
                         util::split(error.what(), '\n').front());
    }
  }
  const auto has_failed = [](const auto& run) { return run && run->has_failed; };
  if (was_refused) return "the library refuses the program's calls";
  if (has_failed(bug.runs.baseline)) return "the program fails with the good version too";
  return must_fail && !has_failed(bug.runs.candidate) ? "the program did not fail when it was tried"
                                                      : "";
}

std::string kernel_release() {
  utsname names{};
  return uname(&names) == 0 ? fmt::format("{} {} {}", names.sysname, names.release, names.machine)
                            : "";
}

}  // namespace

std::optional<core::BugReport> report_bug(Comparison comparison, const core::Sides<Revision>& ends,
                                          const installs::Cache& cache, util::Progress& progress) {
  comparison = with_defaults(std::move(comparison));
  comparison.specs = {ends.baseline.spec, ends.candidate.spec};
  const Contenders contenders(comparison, cache, progress);
  core::BugReport bug{.original = comparison.cases.at(0).id, .system = kernel_release()};
  for (const auto which : core::both) {
    const auto& facts = contenders.facts()[which];
    if (facts.fault) throw util::InputError("cannot use {}: {}", facts.spec, facts.fault->summary);
    bug.ends[which] = ends[which].tried(facts);
  }
  bug.report = compare(comparison, contenders, progress);
  const auto finding = bug_in(bug.report);
  if (!finding) return std::nullopt;
  bug.finding = *finding;
  bug.is_smallest = finding->is_failure();
  if (bug.is_smallest) {
    comparison.cases = {smallest_like(contenders, bug, progress)};
    comparison.budget.reset();
    auto report = compare(comparison, contenders, progress);
    const auto again = bug_in(report);
    if (again && again->kind == finding->kind && again->origin == finding->origin) {
      bug.report = std::move(report);
      bug.finding = *again;
    } else {
      bug.is_smallest = false;
    }
  }
  const auto machine = installs::share_machine(progress);
  progress.begin("Trying the standalone program");
  bug.caveat = write_program(contenders, comparison.timeout, bug);
  if (bug.caveat.empty())
    bug.caveat = bug.report.dispatch_only ? "the program was not tried, since it needs that CPU"
                                          : try_program(contenders, bug);
  return bug;
}

}  // namespace upgate::runners
