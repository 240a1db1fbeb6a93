#pragma once
#include <memory>
#include <optional>

#include "installs/install.hpp"
#include "runners/commands/runs.hpp"
#include "runners/compare/comparison.hpp"
#include "runners/emulation/counting_pass.hpp"
#include "runners/emulation/emulators.hpp"
#include "runners/worker/launch.hpp"
#include "runners/worker/runtime.hpp"
#include "runners/worker/toolchain.hpp"
#include "system/run.hpp"

// Makes the two versions of a comparison ready to run.
namespace upgate::runners {

// Fills in the target's ISA and thread count where the comparison has none.
[[nodiscard]] Comparison with_defaults(Comparison comparison);

// The sandbox that the comparison asks for, which shows nothing of the cache yet.
[[nodiscard]] std::optional<system::Sandbox> sandbox_for(const Comparison& comparison,
                                                         const installs::Cache& cache);
// A new folder for a comparison's logs.
[[nodiscard]] installs::Claim claim_traces(const installs::Cache& cache, util::Progress& progress);

// Both versions of a comparison, installed and ready to launch on one runtime. Their files stay in
// the cache while this object lives.
class Contenders {
 public:
  // A version that does not build or load gets a fault in its facts.
  Contenders(const Comparison& comparison, const installs::Cache& cache, util::Progress& progress);

  [[nodiscard]] const core::Sides<core::InstallFacts>& facts() const { return facts_; }
  // Why no case can be compared; empty if they can.
  [[nodiscard]] const std::optional<core::NotTested>& obstacle() const { return obstacle_; }
  [[nodiscard]] const core::Sides<Worker>& workers() const { return workers_; }
  [[nodiscard]] const core::Sides<CommandSetting>& settings() const { return settings_; }
  // Only for an emulated comparison that has a budget.
  [[nodiscard]] const Counters& counters() const { return counters_; }
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] const core::Target& target() const { return target_; }

  // Compiles a C++11 program against one version, and runs it as that version's worker would be,
  // until it fails or has run `most_runs` times. Throws installs::BuildError.
  [[nodiscard]] system::Output run_program(Which which, const std::string& source,
                                           int most_runs = 1) const;

 private:
  void install(const Comparison& comparison, const installs::Cache& cache,
               util::Progress& progress);
  [[nodiscard]] system::Invocation launcher(Which which, const fs::path& program,
                                            const Emulator& emulator) const;
  void prepare_counters(const installs::Cache& cache, util::Progress& progress);
  core::protocol::Loaded load(Which which);
  void check_isa(const std::string& isa, const core::Sides<core::protocol::Loaded>& loaded);

  core::Target target_;
  int threads_;
  Toolchain toolchain_;
  Emulator emulator_, counting_emulator_;
  Counters counters_;
  std::optional<system::Sandbox> sandbox_;  // shows both installs, since they share a runtime
  core::Sides<std::optional<installs::Install>> installs_;
  core::Sides<fs::path> programs_;
  std::optional<installs::Claim> traces_;
  core::Sides<std::unique_ptr<LibraryFolder>> libraries_;
  core::Sides<Worker> workers_;
  core::Sides<CommandSetting> settings_;
  core::Sides<core::InstallFacts> facts_;
  std::optional<core::NotTested> obstacle_;
};

}  // namespace upgate::runners
