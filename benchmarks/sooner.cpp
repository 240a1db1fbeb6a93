// Gives another build of upgate and this one the same model in turn, and compares how soon their
// intervals reach the same width.

#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "analysis/timing/speedup.hpp"
#include "benchmarks/support/bench.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "system/files.hpp"
#include "system/run.hpp"
#include "util/ranges.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::benchmarks {
namespace {

// A model hardly settles under this threshold, and every case does at once. Nothing blocks.
constexpr auto policy = R"(
[thresholds]
workload = "0.1%"
case = "1000%"

[[accept]]
kind = "slower"
reason = "only the intervals count"
)";

// How one model's interval narrowed.
struct Narrowing {
  std::vector<double> radii;  // after each pair
  util::Seconds of_a_pair{};  // without the time that went to single cases

  [[nodiscard]] double last() const { return radii.empty() ? INFINITY : radii.back(); }
  // The time after which the interval stayed within `radius`.
  [[nodiscard]] util::Seconds time_to(double radius) const {
    auto pairs = radii.size();
    while (pairs > 1 && radii[pairs - 2] <= radius) --pairs;
    return of_a_pair * pairs;
  }
};

core::Report run_build(const Bench& bench, const std::string& program, const Strings& flags) {
  const auto folder = fs::absolute("build/benchmarks");
  system::write_file(folder / "sooner.toml", policy);
  Strings command{
      fs::absolute(program),  "compare", bench.real().text(),   bench.copy().text(), "--config",
      folder / "sooner.toml", "--json",  folder / "sooner.json"};
  util::append(command, flags);
  (void)system::run_checked({command});
  return core::parse_report(system::read_file(folder / "sooner.json"));
}

Narrowing time_model(const Bench& bench, const std::string& program, const std::string& model,
                     double budget) {
  const auto report =
      run_build(bench, program, {"--workload", model, "--budget", std::to_string(budget)});
  // A build that times layers alone is not charged for that.
  Strings alone;
  for (const auto& result : report.cases) {
    if (result.timed_in.empty() && result.speed.change) util::append(alone, {"--case", result.id});
  }
  const auto of_cases = alone.empty() ? 0s : run_build(bench, program, alone).timing.value_or(0s);

  Narrowing narrowing;
  analysis::Moments log_ratios;
  for (const auto& observation : report.workloads.at(0).observations) {
    log_ratios.add(observation.log_ratio);
    narrowing.radii.push_back(log_ratios.radius(analysis::interval_error).value_or(INFINITY));
  }
  narrowing.of_a_pair = (report.timing.value_or(0s) - of_cases) / log_ratios.count;
  return narrowing;
}

void run_once(const Bench& bench, const std::string& program, double budget) {
  std::vector<dashboards::Row> rows{{"model", "width", "the other build", "this one", "sooner"}};
  for (const auto& model : workloads::default_names()) {
    if (workloads::load(model).is_suite || util::has(workloads::optional_names(), model)) continue;
    const auto other = time_model(bench, program, model, budget);
    const auto own = time_model(bench, "build/upgate", model, budget / 2);
    const double radius = std::max(other.last(), own.last());
    rows.push_back({model, fmt::format("±{:.2f} %", 100 * radius),
                    dashboards::time_text(other.time_to(radius)),
                    dashboards::time_text(own.time_to(radius)),
                    fmt::format("{:.1f}×", other.time_to(radius) / own.time_to(radius))});
  }
  std::cout << dashboards::table(rows, "lrrrr") << std::flush;
}

void compare_builds(const Arguments& arguments) {
  const Bench bench;
  const double budget = std::stod(arguments[1]);
  // The host's noise changes from minute to minute, so one run says little.
  for (int left = std::stoi(arguments[2]); left > 0; --left) run_once(bench, arguments[0], budget);
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 3, "sooner OTHER_UPGATE SECONDS RUNS", compare_builds);
}
