#include "runners/dispatch/creation_pass.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/screen.hpp"
#include "runners/compare/passes.hpp"
#include "runners/explore/report_builder.hpp"
#include "util/text.hpp"
#include "workloads/explore/generator.hpp"

namespace upgate::runners {
namespace {

constexpr std::size_t created_together = 1000;
constexpr std::int64_t generated_creations = 6'000;
constexpr std::size_t most_timed_creations = 24;
constexpr int creation_pairs = 10;

std::vector<core::Sides<core::Side>> create_each(const core::Sides<Worker>& workers,
                                                 std::span<const cases::Case> cases, int threads) {
  auto all = check_each(workers, {cases.begin(), cases.end()}, threads);
  for (auto& sides : all) {
    for (const auto which : core::both) {
      if (sides[which].status == Status::ok) sides[which].status = Status::not_run;
    }
  }
  return all;
}

// A generated case is kept if it is worse on the candidate, and among the first of its cause.
void create_generated(const Comparison& comparison, const core::Sides<Worker>& workers,
                      ReportBuilder builder, util::Progress& progress) {
  constexpr int kept_of_a_cause = 3;
  auto& explored = builder.report.explored.emplace(core::Explored{.seed = comparison.seed});
  progress.begin(fmt::format("Creating generated cases with seed {}", explored.seed));
  workloads::Generator generator(comparison.seed);
  std::map<std::string, int> causes;
  const auto start = Clock::now();
  const auto share_done = [&] {
    return comparison.exploring ? (Clock::now() - start) / *comparison.exploring
                                : static_cast<double>(explored.tried) / generated_creations;
  };
  for (; share_done() < 1; progress.advance(share_done())) {
    std::vector<cases::Case> drawn(created_together);
    for (auto& each : drawn) each = generator.next().second;
    const auto created = create_each(workers, drawn, builder.report.threads);
    for (std::size_t index = 0; index < drawn.size(); ++index) {
      const core::Result result{.id = drawn[index].id, .sides = created[index]};
      ++explored.tried;
      explored.cases += result.is_only_created() ? 1 : 0;
      auto found = analysis::failure_of(result.id, result.sides);
      if (!found) found = analysis::untimed_fallback_of(result);
      if (found && found->is_worse() && ++causes[found->cause] <= kept_of_a_cause &&
          !builder.has(result.id))
        builder.add(drawn[index]).sides = result.sides;
    }
  }
  explored.checking = Clock::now() - start;
}

// The places of the cases whose one creation seemed slower: the named ones, and each cause's worst.
std::vector<std::size_t> slow_creations(const core::Report& report) {
  std::multimap<std::pair<bool, double>, std::size_t, std::greater<>> worst_first;
  for (std::size_t index = 0; index < report.cases.size(); ++index) {
    const auto& result = report.cases[index];
    const auto& [baseline, candidate] = result.sides;
    const analysis::Glance glance{.creation = {baseline.traced_time, candidate.traced_time}};
    if (result.is_only_created() &&
        glance.is_suspect(Kind::creation_time, report.policy.thresholds))
      worst_first.emplace(std::pair(result.named, glance.ratio(Kind::creation_time)), index);
  }
  Strings causes;
  std::vector<std::size_t> places;
  for (const auto& [rank, index] : worst_first) {
    const auto cause = analysis::fallback_cause(report.cases[index]);
    if (places.size() < most_timed_creations && (rank.first || !util::has(causes, cause)))
      places.push_back(index);
    causes.push_back(cause);
  }
  return places;
}

// Empty if the worker failed. The first creation also starts the library, so it is not timed.
std::optional<util::Nanoseconds> creation_time(const Worker& worker, const cases::Case& timed) {
  Launch launch(worker);
  const core::protocol::Create create{timed.problem};
  launch.ask(create);
  const auto done = launch.ask(create);
  return done && done->nanoseconds > 0 ? std::optional(util::Nanoseconds(done->nanoseconds))
                                       : std::nullopt;
}

void time_creations(const core::Sides<Worker>& workers, std::span<const cases::Case> cases,
                    util::Seconds budget, core::Report& report, util::Progress& progress) {
  const auto places = slow_creations(report);
  if (places.empty()) return;
  const auto machine = installs::take_machine(progress);
  progress.begin(
      fmt::format("Timing {} that seem slower", util::counted(places.size(), "creation")));
  const auto deadline = from_now(budget);
  const analysis::Rule rule{report.policy.thresholds[Kind::creation_time], places.size()};
  for (const auto place : places) {
    analysis::Moments log_ratios;
    std::vector<core::Observation> observations;
    auto& speed = report.cases[place].creation;
    for (int pair = 0; pair < creation_pairs && !speed.is_settled() && Clock::now() < deadline;
         ++pair) {
      core::Sides<std::optional<util::Nanoseconds>> times;
      const auto first = pair % 2 == 0 ? Which::baseline : Which::candidate;
      for (const auto which : {first, other(first)})
        times[which] = creation_time(workers[which], cases[place]);
      if (!times.baseline || !times.candidate) break;
      observations.push_back({.creation = {*times.baseline, *times.candidate}});
      log_ratios.add(std::log(*times.baseline / *times.candidate));
      speed = analysis::assess(log_ratios, rule);
      speed.time = analysis::median_times(observations, &core::Observation::creation);
    }
  }
}

}  // namespace

std::size_t create_all(const core::Sides<Worker>& workers, std::span<const cases::Case> cases,
                       core::Report& report, Clock::time_point deadline, util::Progress& progress) {
  const auto start = Clock::now();
  std::size_t done = 0;
  while (done < cases.size() && Clock::now() < deadline) {
    const auto part = cases.subspan(done, std::min(created_together, cases.size() - done));
    for (auto& sides : create_each(workers, part, report.threads))
      report.cases[done++].sides = std::move(sides);
    progress.advance(static_cast<double>(done) / static_cast<double>(cases.size()));
  }
  report.checking = Clock::now() - start;
  return done;
}

void compare_dispatch(const Comparison& comparison, const core::Sides<Worker>& workers,
                      std::vector<cases::Case>& cases, core::Report& report,
                      util::Progress& progress) {
  {
    const auto machine = installs::share_machine(progress);
    progress.begin(
        fmt::format("Creating {} for {}", util::counted(cases.size(), "case"), report.target));
    create_all(workers, cases, report, Clock::time_point::max(), progress);
    for (std::size_t index = 0; index < comparison.workloads.size(); ++index) {
      if (comparison.workloads[index].facts.is_generated)
        create_generated(comparison, workers, {report, cases, index}, progress);
    }
  }
  if (comparison.budget) time_creations(workers, cases, *comparison.budget, report, progress);
}

}  // namespace upgate::runners
