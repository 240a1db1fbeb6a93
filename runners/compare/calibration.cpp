// Measures how well this machine can time.
#include "analysis/timing/forecast.hpp"
#include "runners/compare/comparison.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/machine/advice.hpp"
#include "system/cpu.hpp"
#include "system/descriptor.hpp"

namespace upgate::runners {
namespace {

std::optional<double> share_since(const system::Ticks& before, const std::vector<int>& cpus,
                                  double system::Ticks::* kind) {
  const auto now = system::read_ticks(cpus);
  if (now.all <= before.all) return std::nullopt;
  return (now.*kind - before.*kind) / (now.all - before.all);
}

}  // namespace

core::Calibration calibrate(Comparison comparison, const installs::Cache& cache,
                            util::Progress& progress) {
  comparison.specs.candidate = comparison.specs.baseline;
  comparison.until = Comparison::Until::stopped;
  const Contenders contenders(comparison, cache, progress);
  const auto& cpus = contenders.workers().baseline.command.cpus;

  // The load is sampled, because the load average would still include upgate's own set-up.
  const auto before = system::read_ticks(cpus);
  system::sleep_for(std::chrono::seconds(1));
  Load load{.busy = share_since(before, cpus, &system::Ticks::busy)};
  core::Calibration calibration{.report = compare(comparison, contenders, progress)};
  load.stolen = share_since(before, cpus, &system::Ticks::stolen);

  analysis::describe_noise(calibration);
  calibration.conditions = advise(system::read_conditions(cpus), load, contenders.threads(),
                                  system::available_cpus().cores);
  return calibration;
}

}  // namespace upgate::runners
