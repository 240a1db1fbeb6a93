#pragma once
#include <memory>
#include <random>

#include "runners/commands/runs.hpp"
#include "util/progress.hpp"

namespace upgate::runners {

// A team's command on both sides. What it finds goes into the workload's result.
class CommandTrial {
 public:
  CommandTrial(const core::Workload& workload, const core::Sides<CommandSetting>& settings,
               core::WorkloadResult& result);

  // Builds it, runs it traced, and settles any failure. If a side's trace does not prove its
  // library, the result gets an obstacle and neither side counts as run.
  void check(const core::Sides<core::InstallFacts>& installs, util::Progress& progress);

  // One run of each side, in balanced, random order. Empty if one failed or gave no metric. Throws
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

// By the place of their workloads in the report.
using CommandTrials = std::map<std::size_t, CommandTrial>;

}  // namespace upgate::runners
