#pragma once
#include <memory>
#include <random>

#include "runners/commands/runs.hpp"
#include "util/progress.hpp"

// Checks and times a team's command on both sides.
namespace upgate::runners {

// Writes what it finds into the workload's result.
class CommandTrial {
 public:
  CommandTrial(const core::Workload& workload, const core::Sides<CommandSetting>& settings,
               core::WorkloadResult& result);

  // Builds the command, runs it traced, and settles any failure. If a trace does not prove that its
  // side's library ran, the result gets an obstacle and neither side counts as run.
  void check(const core::Sides<core::InstallFacts>& installs, util::Progress& progress);

  // Runs each side once, in balanced, random order. Empty if a run failed or gave no metric. Throws
  // DeadlinePassed.
  [[nodiscard]] std::optional<core::Observation> observe(system::Clock::time_point deadline,
                                                         std::mt19937& random);

 private:
  void trace(const core::Sides<core::InstallFacts>& installs, util::Progress& progress);
  void settle_failure(core::Which which, const core::Side& failed, bool traced);

  core::Command command_;
  core::Sides<std::unique_ptr<CommandRuns>> runs_;
  core::WorkloadResult& result_;
  std::optional<core::Which> next_first_;
};

// By the index of their workloads in the report.
using CommandTrials = std::map<std::size_t, CommandTrial>;

}  // namespace upgate::runners
