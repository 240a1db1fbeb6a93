#include "kernels/worker/block.hpp"

#ifdef UPGATE_EMULATED

// An emulator's times mean nothing, so its worker needs no Google Benchmark.
std::vector<upgate::core::protocol::Block> upgate::kernels::time_blocks(
    const Pass& /*pass*/, const core::protocol::Time& /*request*/) {
  throw Unsupported(Refusal::invalid, "nothing is timed under an emulator");
}

#else
#include <benchmark/benchmark.h>

#include "kernels/process/usage.hpp"

namespace upgate::kernels {
namespace {

struct Stopwatch : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const auto& run : runs) {
      if (run.run_type == Run::RT_Iteration) nanoseconds.push_back(run.GetAdjustedRealTime());
    }
  }
  std::vector<double> nanoseconds;
};

void run_once(const Pass& pass) {
  for (const auto& layer : pass) layer.run();
}

}  // namespace

std::vector<core::protocol::Block> time_blocks(const Pass& pass,
                                               const core::protocol::Time& request) {
  for (std::int64_t i = 0; i < request.warmups; ++i) run_once(pass);

  // An exception must not pass through Google Benchmark.
  std::exception_ptr failure;
  std::vector<core::protocol::Block> blocks;
  const auto block = [&](benchmark::State& state) {
    try {
      const auto before = preemptions();
      while (state.KeepRunning()) run_once(pass);
      blocks.push_back({.descheduled = preemptions() > before});
    } catch (const Unsupported& error) {
      failure = std::current_exception();
      state.SkipWithError(error.what());
    }
  };
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("block", block)
      ->Iterations(request.iterations)
      ->Repetitions(request.blocks)
      ->UseRealTime()
      ->Unit(benchmark::kNanosecond);
  Stopwatch stopwatch;
  benchmark::RunSpecifiedBenchmarks(&stopwatch, "block");
  if (failure) std::rethrow_exception(failure);
  for (std::size_t i = 0; i < blocks.size(); ++i)
    blocks[i].nanoseconds = stopwatch.nanoseconds.at(i);
  return blocks;
}

}  // namespace upgate::kernels
#endif
