// Interprets the runs of a team's own command.
#include <fmt/format.h>

#include <boost/math/statistics/univariate_statistics.hpp>
#include <map>
#include <set>

#include "analysis/findings/findings.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

bool is_unbuilt(const core::Side& side) { return side.symptom.phase == core::Phase::build; }

// Tests that fail on the baseline must not excuse a crash.
bool is_worse(const core::Side& candidate, const core::Side& baseline) {
  return is_unbuilt(candidate) != is_unbuilt(baseline) ||
         (is_broken(baseline.status) && candidate.status > baseline.status);
}

std::string summary_of(Which which, const core::Side& side, const std::string& log) {
  const auto failure = side.flaky && !is_broken(side.status) ? *side.flaky : side.failure();
  const auto* verb = is_unbuilt(side)                    ? "does not build"
                     : failure.status == Status::crashed ? "crashed"
                     : failure.status == Status::timeout ? "hung"
                                                         : "fails";
  auto text = fmt::format("on the {} it {}: {}", name_of(which), verb, failure.detail);
  if (!is_unbuilt(side)) text += fmt::format("; in {} of {} runs", side.failures, side.launches);
  text += "\nIts log is " + log;
  if (const auto& primitive = failure.symptom.unfinished; !primitive.empty())
    text += "\nThe last primitive that was created and had not run: " + primitive;
  if (failure.status == Status::wrong || is_unbuilt(side)) return text;
  return text +
         "\nThe log shows how far it came, and not whether oneDNN is at fault. A primitive is "
         "logged after it has run, so the last one there had ended well.";
}

}  // namespace

std::optional<Finding> command_failure(const core::WorkloadResult& workload) {
  const auto& [baseline, candidate] = workload.sides;
  auto finding = failure_of(workload.id, workload.sides);
  if (const auto& agreement = workload.agreement;
      agreement && !agreement->mismatch.empty() && workload.ran_on_both())
    return Finding{.kind = Kind::wrong_result,
                   .summary = "the candidate's output differs: " + agreement->mismatch};
  if (!finding) return finding;
  if (finding->origin == Origin::pre_existing && is_worse(candidate, baseline))
    finding->origin = Origin::introduced;
  const auto which =
      is_broken(candidate.status) || candidate.flaky ? Which::candidate : Which::baseline;
  if (is_unbuilt(workload.sides[which])) finding->kind = Kind::build;
  finding->summary = summary_of(which, workload.sides[which], workload.logs[which]);
  return finding;
}

std::vector<core::TracedProblem> traced_problems(const core::Sides<core::Workload>& traces) {
  struct Seen {
    std::set<std::string> implementations;
    std::int64_t calls = 0;
    util::Milliseconds time{};
  };
  std::map<std::string, core::Sides<Seen>> problems;
  for (const auto which : core::both) {
    for (const auto& layer : traces[which].layers) {
      const auto& [id, problem] = traces[which].cases[layer.case_index];
      const auto* direction = problem.weights_gradient ? " --dir=BWD_W"
                              : problem.data_gradient  ? " --dir=BWD_D"
                                                       : "";
      auto& seen = problems[primitive_of(id) + direction + id.substr(id.rfind(' '))][which];
      seen.implementations.insert(layer.implementation);
      seen.calls += layer.calls;
      seen.time += layer.logged;
    }
    for (const auto& skipped : traces[which].facts.skipped) {
      if (!skipped.is_cpu_work()) continue;
      auto& seen = problems["other calls"][which];
      seen.calls += skipped.calls;
      seen.time += skipped.logged;
    }
  }
  std::vector<core::TracedProblem> changes;
  for (const auto& [problem, sides] : problems) {
    auto& change = changes.emplace_back(problem);
    for (const auto which : core::both) {
      change.implementation[which] = fmt::to_string(fmt::join(sides[which].implementations, ", "));
      change.calls[which] = sides[which].calls;
      change.time[which] = sides[which].time;
    }
  }
  std::ranges::stable_sort(changes, std::greater{}, [](const core::TracedProblem& each) {
    return std::chrono::abs(each.time.candidate - each.time.baseline);
  });
  return changes;
}

std::optional<core::Sides<double>> median_metric(
    const std::vector<core::Observation>& observations) {
  core::Sides<double> medians;
  for (const auto which : core::both) {
    std::vector<double> values;
    for (const auto& observation : observations) {
      if (observation.metric) values.push_back((*observation.metric)[which]);
    }
    if (values.empty()) return std::nullopt;
    medians[which] = boost::math::statistics::median(values);
  }
  return medians;
}

}  // namespace upgate::analysis
