#include "runners/explore/sampler.hpp"

#include "cases/implementation.hpp"
#include "cases/primitives.hpp"
#include "cases/ranges/point.hpp"
#include "runners/compare/isolate.hpp"

namespace upgate::runners {
namespace {

constexpr int cases_in_a_launch = 500;

// Multiply-adds, the taps of a pooling or an LRN, or else elements.
double operations_of(const cases::Problem& problem) {
  const auto taps =
      problem.kind == "lrn" ? problem.group * problem.group : cases::product(problem.window.kernel);
  const double visits = problem.weights.present()
                            ? cases::multiply_adds(problem)
                            : static_cast<double>(taps) *
                                  static_cast<double>(cases::product(problem.destination.dims));
  // Going against the window, a reference implementation also visits the places that it strides
  // over.
  const bool goes_against =
      cases::primitive_named(problem.kind).is_transposed || problem.data_gradient;
  const auto places = goes_against ? cases::product(problem.window.strides) : 1;
  return std::max(visits * static_cast<double>(places), cases::elements_of(problem));
}

Worker for_sampling(Worker worker) {
  // Memory that goes back to the system would be faulted in again for the next case.
  worker.command.environment["GLIBC_TUNABLES"] =
      "glibc.malloc.trim_threshold=134217728:glibc.malloc.mmap_threshold=33554432";
  return naming_kernels(without_cache(impatient(worker)));
}

}  // namespace

Worker impatient(Worker worker) {
  if (!worker.is_emulated && worker.timeout > 1s)
    worker.timeout = std::max<util::Seconds>(worker.timeout / 10, 1s);
  return worker;
}

core::Sides<core::protocol::Created> Sample::made() const {
  return core::each_side(
      [&](Which which) { return created[which].value_or(core::protocol::Created{}); });
}

bool Sample::has_other_code() const {
  const auto [before, after] = made();
  return std::tie(before.kernels, before.code_bytes, before.layouts) !=
         std::tie(after.kernels, after.code_bytes, after.layouts);
}

analysis::Glance Sample::glance(const std::string& id) const {
  const auto [before, after] = made();
  return {id,
          {sides.baseline.implementation, sides.candidate.implementation},
          {sides.baseline.traced_time, sides.candidate.traced_time},
          {util::Nanoseconds(before.nanoseconds), util::Nanoseconds(after.nanoseconds)},
          has_other_code() || before.scratchpad != after.scratchpad};
}

Sampler::Sampler(const core::Sides<Worker>& workers, Clock::time_point deadline)
    : workers_{for_sampling(workers.baseline), for_sampling(workers.candidate)},
      deadline_(deadline) {}

Sample Sampler::take(const cases::Case& sampled, const Sampling& sampling) {
  if (Clock::now() >= deadline_) throw DeadlinePassed{};
  if (++taken_ % cases_in_a_launch == 0) restart();
  const auto& problem = sampled.problem;
  const double work = operations_of(problem);
  Sample sample;
  for (const auto which : core::both) {
    auto& launch = launches_[which];
    if (!launch) launch = std::make_unique<Launch>(workers_[which], deadline_);
    const auto& baseline = sample.sides.baseline;
    const bool may_fall =
        baseline.status == Status::ok && !cases::is_reference(baseline.implementation);
    const double limit = may_fall ? sampling.fallback_work : sampling.reference_work;
    auto& side = sample.sides[which] = ask_to_check(
        *launch, core::protocol::Screen{problem, work <= limit, sampling.timing.count()});
    sample.created[which] = launch->created();
    if (sampling.timing.count() == 0) side.traced_time = {};
    side.created = side.created || launch->created();
    // After an error, the library may refuse cases that it supports.
    if (launch->failure() || side.refusal == core::protocol::Refusal::error) launch.reset();
  }
  return sample;
}

}  // namespace upgate::runners
