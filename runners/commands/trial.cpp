#include "runners/commands/trial.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analysis/findings/findings.hpp"
#include "runners/compare/isolate.hpp"
#include "util/ranges.hpp"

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

constexpr auto use_the_environment =
    "Name the program without a path, as in 'python', or under {prefix}";

void check_environment(const CommandSetting& setting, const core::InstallFacts& facts) {
  // An env: may rightly load from elsewhere, as after 'pip install -e'.
  if (facts.spec.starts_with("pypi:") && !facts.library.empty() &&
      !facts.library.starts_with(fs::canonical(setting.environment).string() + "/"))
    throw NotShown("it ran the oneDNN in {}, and not the wheel's. {}", facts.library,
                   use_the_environment);
  if (!setting.isa.empty() && facts.isa != setting.isa)
    throw NotShown("its oneDNN ran with the ISA '{}', and not '{}'", facts.isa, setting.isa);
}

// oneDNN prints its header with its first primitive, and PyTorch may run a whole model without one.
// So the library that the command loaded is given one.
Trace with_header(const Trace& trace, const CommandRuns& runs, const core::InstallFacts& facts) {
  const auto python = runs.setting().environment / "bin/python";
  const auto is_torch = [](const std::string& package) { return package.starts_with("torch=="); };
  if (!trace.versions.empty() || !fs::exists(python) ||
      std::ranges::none_of(facts.packages, is_torch))
    return trace;
  runs.probe({python, "-c", "import torch; torch.ones(8, 8).to_mkldnn().relu()"});
  auto probed = read_trace(runs.log(Log::probe), runs.loader_logs());
  return library_in(probed) == library_in(trace) ? probed : trace;
}

// Made before a run, since a file that the run does not write holds the other side's results.
class OutputFile {
 public:
  OutputFile(const core::Command& command, const CommandRuns& runs)
      : runs_(runs),
        file_(command.output.empty() ? "" : runs.path_of(command.output)),
        before_(last_written(file_)) {}

  [[nodiscard]] OutputValues read() const {
    if (file_.empty()) return {};
    if (!runs_.may_read(file_) || last_written(file_) == before_)
      throw NotShown("it did not write " + file_.string());
    return read_output(file_);
  }

 private:
  const CommandRuns& runs_;
  fs::path file_;
  fs::file_time_type before_;
};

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

void CommandTrial::check(core::Sides<core::InstallFacts>& installs, util::Progress& progress) {
  for (const auto which : core::both) {
    if (!command_.build.empty())
      progress.begin(fmt::format("Building {} on the {}", result_.name, name_of(which)));
    result_.sides[which] = runs_[which]->build();
    if (!command_.build.empty()) result_.logs[which] = runs_[which]->log(Log::build);
  }
  if (!command_.run.empty()) trace(installs, progress);
}

void CommandTrial::give_up(const std::string& obstacle) {
  result_.obstacle = obstacle;
  result_.sides = {};
}

void CommandTrial::trace_side(Which which, core::InstallFacts& install) {
  const auto& runs = *runs_[which];
  const OutputFile output(command_, runs);
  const auto [side, wall] = runs.trace();
  result_.logs[which] = runs.log(Log::trace);
  auto& evidence =
      evidence_[which] = {side, read_trace(runs.log(Log::trace), runs.loader_logs()), wall};
  if (install.is_environment) {
    identify_library(with_header(evidence.trace, runs, install), install);
    check_environment(runs.setting(), install);
  } else {
    check_library(evidence.trace, install);
  }
  if (is_broken(side.status)) return;
  if (!install.is_environment) check_primitives(evidence.trace);
  evidence.output = output.read();
}

void CommandTrial::trace(core::Sides<core::InstallFacts>& installs, util::Progress& progress) {
  for (const auto which : core::both) {
    if (is_broken(result_.sides[which].status)) continue;
    progress.begin(fmt::format("Tracing {} on the {}", result_.name, name_of(which)));
    try {
      trace_side(which, installs[which]);
    } catch (const NotShown& lack) {
      const auto& side = evidence_[which].side;
      const auto ending =
          is_broken(side.status)
              ? fmt::format(". It ended with {}: {}", side.detail, side.symptom.trace.back())
              : "";
      return give_up(fmt::format("on the {}, {}{}. Its log is {}", name_of(which), lack.what(),
                                 ending, result_.logs[which]));
    }
  }
  if (const auto& file = installs.baseline.library;
      !file.empty() && file == installs.candidate.library &&
      runs_.baseline->setting().environment != runs_.candidate->setting().environment)
    return give_up(fmt::format("both sides ran the oneDNN in {}. {}", file, use_the_environment));
  for (const auto which : core::both) {
    if (evidence_[which].side.launches > 0) result_.sides[which] = evidence_[which].side;
  }
  if (result_.ran_on_both()) sum_up_traces();
  if (result_.ran_on_both() && !command_.output.empty()) return compare_results(progress);
  for (const auto which : core::both) {
    if (const auto& side = evidence_[which].side;
        is_broken(side.status) && result_.sides[which].launches == 1) {
      progress.begin(fmt::format("Running {} again, to see if its failure stays", result_.name));
      settle_failure(which, side, true);
    }
  }
}

void CommandTrial::sum_up_traces() {
  auto problems =
      analysis::traced_problems({evidence_.baseline.trace.calls, evidence_.candidate.trace.calls});
  result_.kernels = util::filter(problems, [](const core::TracedProblem& each) {
    return each.implementation.baseline != each.implementation.candidate;
  });
  problems.resize(std::min(problems.size(), core::Traced::most_problems));
  auto& traced = result_.traced.emplace(core::Traced{.problems = problems});
  for (const auto which : core::both) {
    traced.run[which] = evidence_[which].wall;
    traced.executing[which] = evidence_[which].trace.executing;
    traced.creating[which] = evidence_[which].trace.creating;
  }
}

void CommandTrial::trace_again(util::Progress& progress) {
  if (!result_.traced || !result_.ran_on_both()) return;
  for (const auto which : {Which::candidate, Which::baseline}) {
    progress.begin(fmt::format("Tracing {} on the {} again", result_.name, name_of(which)));
    const auto [side, wall] = runs_[which]->trace();
    if (is_broken(side.status)) return settle_failure(which, side, true);
    ++result_.sides[which].launches;
    auto& kept = evidence_[which];
    kept.wall = std::min(kept.wall, wall);
    auto trace = read_trace(runs_[which]->log(Log::trace), {});
    if (trace.executing < kept.trace.executing) kept.trace = std::move(trace);
  }
  sum_up_traces();
}

// A difference is the upgrade's only if the baseline agrees with itself.
void CommandTrial::compare_results(util::Progress& progress) {
  constexpr int repeats = 3;
  const auto first = std::exchange(evidence_.baseline.output, {});
  const auto agreement =
      compare_outputs(first, std::exchange(evidence_.candidate.output, {}), command_.tolerance);
  for (int count = 0; count < repeats && !agreement.mismatch.empty(); ++count) {
    progress.begin(fmt::format("Running {} again, to see if its output stays", result_.name));
    try {
      const OutputFile output(command_, *runs_.baseline);
      if (const auto side = runs_.baseline->run().side; is_broken(side.status))
        throw NotShown("it ended with " + side.detail);
      const auto own = compare_outputs(first, output.read(), command_.tolerance);
      if (!own.mismatch.empty())
        throw NotShown("its output was not as before: {}. Seed it, or raise the tolerance",
                       own.mismatch);
    } catch (const NotShown& lack) {
      return give_up(fmt::format("in another run of the baseline, {}", lack.what()));
    }
  }
  result_.agreement = agreement;
}

void CommandTrial::settle_failure(Which which, const core::Side& failed, bool traced) {
  const auto attempt = [&](Which side) {
    return traced ? runs_[side]->trace().side : runs_[side]->run().side;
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

CommandTrials check_commands(const std::vector<core::Workload>& workloads,
                             const core::Sides<CommandSetting>& settings, core::Report& report,
                             util::Progress& progress) {
  CommandTrials trials;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    if (!workloads[index].facts.command) continue;
    trials.try_emplace(index, workloads[index], settings, report.workloads[index])
        .first->second.check(report.installs, progress);
  }
  return trials;
}

}  // namespace upgate::runners
