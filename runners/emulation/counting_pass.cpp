#include "runners/emulation/counting_pass.hpp"

#include <atomic>

#include "installs/cache.hpp"
#include "runners/worker/both_sides.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

// Each case has a launch of its own, so that its count does not depend on what ran before.
std::optional<std::int64_t> count_of(const Worker& worker, const cases::Case& counted,
                                     const core::Side& checked, Clock::time_point deadline) try {
  Launch launch(worker, deadline);
  launch.ask(core::protocol::Prepare{.problem = counted.problem});
  // A count of another kernel than the report names would mislead.
  if (launch.implementation() != checked.implementation) return std::nullopt;
  const auto done = launch.ask(core::protocol::Count{});
  return done && done->instructions > 0 ? std::optional(done->instructions) : std::nullopt;
} catch (const DeadlinePassed&) {
  return std::nullopt;
}

void add_up(const core::Report& report, core::WorkloadResult& workload) {
  core::Sides<std::int64_t> sums{};
  for (const auto& use : workload.uses) {
    for (const auto which : core::both) {
      const auto& count = report.find_case(use.case_id).sides[which].instructions;
      std::int64_t part = 0;
      if (!count || __builtin_mul_overflow(*count, use.calls, &part) ||
          __builtin_add_overflow(sums[which], part, &sums[which]))
        return;
    }
  }
  for (const auto which : core::both) workload.sides[which].instructions = sums[which];
}

}  // namespace

void count_instructions(const Counters& counters, std::span<const cases::Case> cases,
                        util::Seconds budget, core::Report& report, util::Progress& progress) {
  if (!counters.obstacle.empty()) {
    report.left_out.push_back({"counts of instructions", counters.obstacle});
    return;
  }
  std::vector<std::size_t> places;
  for (std::size_t index = 0; const auto& result : report.cases) {
    if (result.depth == core::Depth::timed && result.ran_on_both()) places.push_back(index);
    ++index;
  }
  const auto machine = installs::share_machine(progress);
  progress.begin("Counting the instructions of " + util::counted(places.size(), "case"));
  const auto deadline = from_now(budget);
  std::atomic<std::size_t> done = 0;
  on_both_sides(
      [&](Which which) {
        for (const auto place : places) {
          auto& side = report.cases[place].sides[which];
          if (Clock::now() < deadline)
            side.instructions = count_of(counters.workers[which], cases[place], side, deadline);
          ++done;
        }
      },
      [&] {
        progress.advance(static_cast<double>(done) / static_cast<double>(2 * places.size()));
      });
  for (auto& workload : report.workloads) {
    if (!workload.is_suite && !workload.uses.empty()) add_up(report, workload);
  }
  const auto left = std::ranges::count_if(
      places, [&](auto place) { return !report.cases[place].instructions(); });
  if (left == 0) return;
  report.left_out.push_back(
      {"the instructions of " + util::counted(left, "case"),
       Clock::now() >= deadline
           ? "the budget ended first; raise it"
           : "on one thread, they fail, pass --timeout or get another kernel"});
}

}  // namespace upgate::runners
