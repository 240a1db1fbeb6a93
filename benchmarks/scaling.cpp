// How much a second thread speeds up a matmul, in each of two builds.

#include <fmt/core.h>

#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <iostream>

#include "benchmarks/support/bench.hpp"
#include "dashboards/terminal/table.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/worker/pair.hpp"

namespace upgate::benchmarks {
namespace {

// The workers of one thread and of two take turns, as a baseline and a candidate do. So do the two
// builds, since the host can change what a second thread is worth for many seconds.
core::Sides<double> gains_of(const runners::Contenders& one, const runners::Contenders& two,
                             const cases::Case& timed) {
  constexpr int pairs = 25;
  std::mt19937 random(std::random_device{}());
  core::Sides<std::vector<double>> gains;
  for (int pair = 0; pair < pairs; ++pair) {
    for (const auto which : {core::Which::baseline, core::Which::candidate}) {
      const core::Sides<runners::Worker> workers{one.workers()[which], two.workers()[which]};
      const auto seen = runners::Pair(workers, system::Clock::time_point::max(), random)
                            .observe(runners::script_of(timed), std::nullopt);
      if (!seen) throw std::runtime_error("the worker failed on " + timed.id);
      gains[which].push_back(std::exp(seen->log_ratio));
    }
  }
  return core::each_side([&](auto which) { return boost::math::statistics::median(gains[which]); });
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
    const auto gains = gains_of(one, two, timed);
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
