#pragma once
#include <optional>
#include <string>
#include <vector>

#include "analysis/timing/schedule.hpp"
#include "core/config/target.hpp"
#include "core/protocol/job.hpp"
#include "core/report/calibration.hpp"
#include "core/report/report.hpp"
#include "core/versions/spec.hpp"
#include "installs/cache.hpp"
#include "system/sandbox.hpp"

// Compares two versions, from their specs to a judged report.
namespace upgate::runners {

struct Comparison {
  using Seconds = util::Seconds;
  using Until = analysis::Schedule::Until;
  static constexpr Seconds usual_budget{240};
  static constexpr Seconds usual_timeout{60};

  core::Sides<core::Spec> specs;
  std::vector<core::Workload> workloads;
  std::vector<cases::Case> cases;  // named by the user
  std::string target = "native";
  int threads = 0;                               // 0: one for each core
  std::string isa;                               // empty: the best that each version finds
  std::optional<Seconds> budget = usual_budget;  // empty: no timing
  Seconds timeout = usual_timeout;               // for one step of a worker
  core::Policy policy;
  // A budget that the user has chosen is there to be used, and goes with Until::settled.
  Until until = Until::verdict;
  std::vector<core::Target> targets;  // defined by the operator
  // If set, all code of an install runs in the sandbox. Otherwise only its build does.
  std::optional<system::Confinement> confinement;
  // If set, reproducers have these arguments in place of the specs, their patches and their ACL.
  Strings versions;
  int seed = 0;                      // of `explore`
  std::optional<Seconds> exploring;  // how long it searches; empty: for its usual count of cases
  bool is_served = false;  // its reproducers are for readers who lack the server's upgate.toml
};

// Writes the patches below `folder`, and gives them to the spec.
void attach(const core::Patches& patches, const fs::path& folder, core::Spec& spec);

// Gives the spec the options that its pin is built with. The spec's own and the target's win.
void add_pin_options(const Strings& options, const core::Target& target, core::Spec& spec);

// Specs → installs → a checking pass → a traced pass → a search → a timing pass → a judged report.
// A failure of either version goes into the report. Throws only for bad input and for faults of the
// machine.
[[nodiscard]] core::Report compare(const Comparison& comparison, const installs::Cache& cache,
                                   util::Progress& progress);

class Contenders;
// The same, for versions that were made ready for this comparison.
[[nodiscard]] core::Report compare(Comparison comparison, const Contenders& contenders,
                                   util::Progress& progress);

// Runs the comparison at each ISA with each thread count. Bad input throws before anything is
// measured.
[[nodiscard]] core::Sweep sweep(Comparison comparison, const Strings& isas,
                                const std::vector<int>& thread_counts, const installs::Cache& cache,
                                util::Progress& progress);

// Times the comparison's baseline against itself for the whole budget, and inspects the machine's
// settings and load.
[[nodiscard]] core::Calibration calibrate(Comparison comparison, const installs::Cache& cache,
                                          util::Progress& progress);

}  // namespace upgate::runners
