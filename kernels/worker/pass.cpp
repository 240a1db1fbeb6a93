#include "kernels/worker/requests.hpp"

#ifndef UPGATE_EMULATED
#include <benchmark/benchmark.h>
#endif
#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace upgate::kernels {
namespace {

// For each operand, its name in the model, or "" if only this layer uses the operand.
std::vector<std::string> tensor_names(const Layer& layer, const core::protocol::Link& link) {
  std::vector<std::string> names;
  auto input = link.inputs.begin();
  for (const auto& operand : layer.plan->arguments) {
    auto& name = names.emplace_back();
    if (operand.role == Role::destination) name = link.output;
    if (operand.role == Role::source && input != link.inputs.end()) name = *input++;
  }
  return names;
}

// How often the scheduler has taken a CPU from a thread of the process.
std::int64_t preemptions() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nivcsw;
}

Buffer copy_of(const Memory& memory, std::size_t bytes) {
  auto buffer = allocate(bytes);
  std::memcpy(buffer.get(), memory.buffer.get(), era::size_of(memory.layout));
  return buffer;
}

}  // namespace

Pass chain(const std::vector<core::protocol::Link>& links, const std::map<int, Pass>& slots) {
  std::map<std::string, std::size_t> sizes;
  for (const auto& link : links) {
    const auto& layer = slots.at(link.slot).front();
    const auto names = tensor_names(layer, link);
    for (std::size_t i = 0; i < names.size(); ++i)
      sizes[names[i]] = std::max(sizes[names[i]], layer.memories[i].bytes().size());
  }

  std::map<std::string, Buffer> tensors;
  std::set<int> called;
  Pass pass;
  for (const auto& link : links) {
    const auto& layer = slots.at(link.slot).front();
    const auto names = tensor_names(layer, link);
    const bool first_call = called.insert(link.slot).second;
    std::vector<Memory> memories;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto& own = layer.memories[i];
      const auto& name = names[i];
      if (name.empty()) {
        memories.push_back(
            {own.layout, first_call ? own.buffer : copy_of(own, own.bytes().size())});
        continue;
      }
      if (!tensors.contains(name)) tensors[name] = copy_of(own, sizes[name]);
      memories.push_back({own.layout, tensors[name]});
    }
    pass.push_back(layer.on(std::move(memories)));
  }
  return pass;
}

std::vector<core::protocol::Block> time_layers(const Pass& pass,
                                               const core::protocol::TimeLayers& request) {
  using Clock = std::chrono::steady_clock;
  std::vector<core::protocol::Block> blocks(request.count);
  auto preempted = preemptions();
  for (int i = 0; i < request.count; ++i) {
    const auto& layer = pass.at(request.first + i);
    const auto start = Clock::now();
    layer.run();
    const std::chrono::duration<double, std::nano> took = Clock::now() - start;
    const auto before = std::exchange(preempted, preemptions());
    // A coarse clock may not have ticked.
    blocks[i] = {std::max(1.0, took.count()), preempted > before};
  }
  return blocks;
}

#ifdef UPGATE_EMULATED

// An emulator's times mean nothing, so its worker needs no Google Benchmark.
std::vector<core::protocol::Block> time_blocks(const Pass& /*pass*/,
                                               const core::protocol::Time& /*request*/) {
  throw Unsupported(Refusal::invalid, "nothing is timed under an emulator");
}

#else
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

#endif
}  // namespace upgate::kernels
