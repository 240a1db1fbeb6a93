// Runs the default comparison of two real versions, and counts the models that it settles.

#include <fmt/core.h>

#include <boost/math/statistics/univariate_statistics.hpp>
#include <iostream>

#include "benchmarks/support/bench.hpp"
#include "util/ranges.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::benchmarks {
namespace {

void count_settled(const Arguments& arguments) {
  Bench bench;
  const bool is_busy = arguments.back() == "busy";
  const runners::Comparison comparison{
      .specs = {core::parse_spec(arguments[0]), core::parse_spec(arguments[1])},
      .workloads = util::map(workloads::default_names(), workloads::load),
      .isa = arguments.size() > (is_busy ? 4 : 3) ? arguments[3] : ""};
  const auto neighbour = is_busy ? busy_neighbour() : nullptr;
  std::vector<double> seconds;
  int models = 0;
  int settled = 0;
  for (int left = std::stoi(arguments[2]); left > 0; --left) {
    const auto report = runners::compare(comparison, bench.cache, bench.quiet);
    std::cout << timing_text(report);
    seconds.push_back(report.timing.value_or(0s).count());
    for (const auto& workload : report.without_suites()) {
      ++models;
      settled += workload.speed.is_settled() ? 1 : 0;
    }
  }
  std::cout << fmt::format("{} of {} models settled, in a median of {:.0f} s of timing\n", settled,
                           models, boost::math::statistics::median(seconds));
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 3, "settle BASELINE CANDIDATE RUNS [ISA] [busy]", count_settled);
}
