#pragma once
#include <memory>
#include <random>

#include "runners/commands/output.hpp"
#include "runners/commands/runs.hpp"
#include "runners/commands/trace.hpp"
#include "util/progress.hpp"

// Checks and times a team's command on both sides.
namespace upgate::runners {

// Writes what it finds into the workload's result.
class CommandTrial {
 public:
  CommandTrial(const core::Workload& workload, const core::Sides<CommandSetting>& settings,
               core::WorkloadResult& result);

  // Builds the command, runs it traced, and settles any failure. If a trace does not prove that its
  // side's library ran, the result gets an obstacle and neither side counts as run. An
  // environment's facts are filled in from its trace.
  void check(core::Sides<core::InstallFacts>& installs, util::Progress& progress);

  // Traces each side once more, and keeps the quicker trace: a first run also reads its files from
  // the disk.
  void trace_again(util::Progress& progress);

  // Runs each side once, in balanced, random order. Empty if a run failed or gave no metric. Throws
  // DeadlinePassed.
  [[nodiscard]] std::optional<core::Observation> observe(system::Clock::time_point deadline,
                                                         std::mt19937& random);

 private:
  // What a side's traced run left.
  struct Evidence {
    core::Side side;
    Trace trace;
    util::Nanoseconds wall{};
    OutputValues output;
  };

  void trace(core::Sides<core::InstallFacts>& installs, util::Progress& progress);
  // Throws NotShown.
  void trace_side(core::Which which, core::InstallFacts& install);
  void sum_up_traces();
  void compare_results(util::Progress& progress);
  void give_up(const std::string& obstacle);
  void settle_failure(core::Which which, const core::Side& failed, bool traced);

  core::Command command_;
  core::Sides<std::unique_ptr<CommandRuns>> runs_;
  core::WorkloadResult& result_;
  core::Sides<Evidence> evidence_;
  std::optional<core::Which> next_first_;
};

// By the index of their workloads in the report.
using CommandTrials = std::map<std::size_t, CommandTrial>;

// Checks each of the workloads that is a command. They are in the report's order.
[[nodiscard]] CommandTrials check_commands(const std::vector<core::Workload>& workloads,
                                           const core::Sides<CommandSetting>& settings,
                                           core::Report& report, util::Progress& progress);

}  // namespace upgate::runners
