#include "runners/commands/trial.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analysis/findings/findings.hpp"
#include "runners/compare/isolate.hpp"

namespace upgate::runners {
using Log = CommandRuns::Log;
namespace {

// A failure of one side is new or fixed only if the other side never has it. So the other side gets
// this many extra runs.
constexpr int runs_of_other = 5;

fs::file_time_type last_written(const fs::path& file) {
  std::error_code absent;
  return fs::last_write_time(file, absent);
}

struct Measured : CommandRuns::Run {
  Metric metric;
};

Measured measure(const core::Command& command, const CommandRuns& runs,
                 Clock::time_point deadline) {
  const bool has_file = !command.benchmark_json.empty() && command.benchmark_json != "-";
  const auto file = has_file ? runs.path_of(command.benchmark_json) : runs.log(Log::run);
  const auto before = last_written(file);
  Measured measured{runs.run(deadline)};
  if (is_broken(measured.side.status)) return measured;
  // If this run did not write the file, the file holds the other side's results.
  if (has_file && last_written(file) == before) throw NotShown("it did not write " + file.string());
  if (!command.benchmark_json.empty()) measured.metric = read_benchmarks(file);
  if (!command.metric.empty()) measured.metric = read_metric(file, command.metric);
  return measured;
}

}  // namespace

CommandTrial::CommandTrial(const core::Workload& workload,
                           const core::Sides<CommandSetting>& settings,
                           core::WorkloadResult& result)
    : command_(workload.facts.command.value_or(core::Command{})), result_(result) {
  for (const auto which : core::both)
    runs_[which] = std::make_unique<CommandRuns>(workload, settings[which]);
}

void CommandTrial::check(const core::Sides<core::InstallFacts>& installs,
                         util::Progress& progress) {
  for (const auto which : core::both) {
    if (!command_.build.empty())
      progress.begin(fmt::format("Building {} on the {}", result_.name, name_of(which)));
    result_.sides[which] = runs_[which]->build();
    if (!command_.build.empty()) result_.logs[which] = runs_[which]->log(Log::build);
  }
  if (!command_.run.empty()) trace(installs, progress);
}

void CommandTrial::trace(const core::Sides<core::InstallFacts>& installs,
                         util::Progress& progress) {
  core::Sides<core::Workload> traces;
  core::Sides<std::optional<core::Side>> first;
  for (const auto which : core::both) {
    if (is_broken(result_.sides[which].status)) continue;
    progress.begin(fmt::format("Tracing {} on the {}", result_.name, name_of(which)));
    const auto& runs = *runs_[which];
    const auto& side = first[which].emplace(runs.trace());
    result_.logs[which] = runs.log(Log::trace);
    try {
      traces[which] = read_trace(runs.log(Log::trace), runs.loader_logs(), installs[which],
                                 is_broken(side.status));
    } catch (const NotShown& lack) {
      const auto ending =
          is_broken(side.status)
              ? fmt::format(". It ended with {}: {}", side.detail, side.symptom.trace.back())
              : "";
      result_.obstacle = fmt::format("on the {}, {}{}. Its log is {}", name_of(which), lack.what(),
                                     ending, result_.logs[which]);
      result_.sides = {};
      return;
    }
  }
  for (const auto which : core::both) {
    if (const auto& side = first[which]) result_.sides[which] = *side;
  }
  if (result_.ran_on_both()) result_.kernels = analysis::kernel_changes(traces);
  for (const auto which : core::both) {
    if (const auto& side = first[which];
        side && is_broken(side->status) && result_.sides[which].launches == 1) {
      progress.begin(fmt::format("Running {} again, to see if its failure stays", result_.name));
      settle_failure(which, *side, true);
    }
  }
}

void CommandTrial::settle_failure(Which which, const core::Side& failed, bool traced) {
  const auto attempt = [&](Which side) {
    return traced ? runs_[side]->trace() : runs_[side]->run().side;
  };
  const auto record = [&](Which side, const core::Side& failure, int passed) {
    auto& settled = result_.sides[side] = settle(failure, [&] { return attempt(side); });
    settled.launches += passed;
    result_.logs[side] = runs_[side]->log(Log::failure);
  };
  record(which, failed, traced ? 0 : result_.sides[which].launches);
  auto& other_side = result_.sides[other(which)];
  for (int left = runs_of_other; left > 0 && is_broken(result_.sides[which].status) &&
                                 other_side.status == Status::ok && !other_side.flaky;
       --left) {
    const auto again = attempt(other(which));
    if (is_broken(again.status)) return record(other(which), again, other_side.launches);
    ++other_side.launches;
  }
}

std::optional<core::Observation> CommandTrial::observe(Clock::time_point deadline,
                                                       std::mt19937& random) {
  const auto first = next_first_.value_or(core::both.at(random() % 2));
  next_first_ = next_first_ ? std::nullopt : std::optional(other(first));
  core::Sides<Measured> runs;
  for (const auto which : {first, other(first)}) {
    try {
      runs[which] = measure(command_, *runs_[which], deadline);
    } catch (const NotShown& lack) {
      result_.obstacle = fmt::format("on the {}, {}. Its log is {}", name_of(which), lack.what(),
                                     runs_[which]->log(Log::run).string());
      return std::nullopt;
    }
    auto& side = result_.sides[which];
    if (is_broken(runs[which].side.status) && !side.flaky) {
      settle_failure(which, runs[which].side, false);
    } else {
      ++side.launches;
      side.failures += runs[which].side.failures;
    }
    if (is_broken(runs[which].side.status)) return std::nullopt;
  }
  const auto& [baseline, candidate] = runs;
  if (baseline.metric.parts != candidate.metric.parts) {
    result_.obstacle =
        "the two sides ran different benchmarks. Choose the same with --benchmark_filter";
    return std::nullopt;
  }
  core::Observation observation{{baseline.wall, candidate.wall},
                                std::log(baseline.wall / candidate.wall)};
  if (baseline.metric.value == 0) return observation;
  observation.metric = {baseline.metric.value, candidate.metric.value};
  observation.log_ratio = (std::log(baseline.metric.value) - std::log(candidate.metric.value)) *
                          (command_.higher_is_better ? -1 : 1);
  return observation;
}

}  // namespace upgate::runners
