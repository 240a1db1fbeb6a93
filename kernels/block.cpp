#include "kernels/block.hpp"

#include <benchmark/benchmark.h>

#include "kernels/usage.hpp"

namespace upgate::kernels {
namespace {

struct Stopwatch : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    nanoseconds = runs.at(0).GetAdjustedRealTime();
  }
  double nanoseconds = 0;
};

void run_once(const Pass& pass) {
  for (const auto& layer : pass) layer.execute();
}

}  // namespace

core::protocol::Done time_block(const Pass& pass, std::int64_t warmups, std::int64_t iterations) {
  // An exception must not pass through Google Benchmark.
  std::exception_ptr failure;
  bool descheduled = false;
  const auto block = [&](benchmark::State& state) {
    try {
      for (std::int64_t i = 0; i < warmups; ++i) run_once(pass);
      const auto before = preemptions();
      while (state.KeepRunning()) run_once(pass);
      descheduled = preemptions() > before;
    } catch (const Unsupported& error) {
      failure = std::current_exception();
      state.SkipWithError(error.what());
    }
  };
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("block", block)
      ->Iterations(iterations)
      ->UseRealTime()
      ->Unit(benchmark::kNanosecond);
  Stopwatch stopwatch;
  benchmark::RunSpecifiedBenchmarks(&stopwatch, "block");
  if (failure) std::rethrow_exception(failure);
  return {.nanoseconds = stopwatch.nanoseconds, .descheduled = descheduled};
}

}  // namespace upgate::kernels
