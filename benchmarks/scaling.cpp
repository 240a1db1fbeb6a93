// How much a second thread speeds up a matmul, in each of two builds.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "benchmarks/support/bench.hpp"
#include "dashboards/terminal/table.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/worker/pair.hpp"

namespace upgate::benchmarks {
namespace {

// The workers of one thread and of two take turns, as a baseline and a candidate do.
double gain_of(const core::Sides<runners::Worker>& workers, const cases::Case& timed) {
  constexpr int pairs = 15;
  std::mt19937 random(std::random_device{}());
  std::vector<double> gains;
  while (gains.size() < pairs) {
    const auto seen = runners::Pair(workers, system::Clock::time_point::max(), random)
                          .observe(runners::script_of(timed), std::nullopt);
    if (!seen) throw std::runtime_error("the worker failed on " + timed.id);
    gains.push_back(std::exp(seen->log_ratio));
  }
  std::ranges::sort(gains);
  return gains[pairs / 2];
}

void measure_scaling(const Arguments& arguments) {
  util::Progress quiet;
  const installs::Cache cache(installs::Cache::default_root());
  const core::Sides<core::Spec> specs{core::parse_spec(arguments[0]),
                                      core::parse_spec(arguments[1])};
  const runners::Contenders one({.specs = specs, .threads = 1}, cache, quiet);
  const runners::Contenders two({.specs = specs, .threads = 2}, cache, quiet);
  std::vector<dashboards::Row> rows{{"matmul", arguments[0], arguments[1], "ratio"}};
  for (const std::string shapes : {"128x768:768x768", "512x1024:1024x1024", "1x4096:4096x4096"}) {
    const auto timed = cases::parse_case("--matmul --stag=ab --dtag=ab " + shapes);
    const auto gains = core::each_side([&](core::Which which) {
      return gain_of({one.workers()[which], two.workers()[which]}, timed);
    });
    rows.push_back({shapes, fmt::format("{:.2f}×", gains.baseline),
                    fmt::format("{:.2f}×", gains.candidate),
                    fmt::format("{:.2f}", gains.candidate / gains.baseline)});
  }
  std::cout << dashboards::table(rows, "lrrr");
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 2, "scaling SPEC SPEC", measure_scaling);
}
