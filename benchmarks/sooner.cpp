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
#include "workloads/builtin/catalog.hpp"

namespace upgate::benchmarks {
namespace {

// No model settles under this threshold, and every case does at once. Nothing blocks.
constexpr auto policy = R"(
[thresholds]
workload = "0.01%"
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

Narrowing time_model(const Bench& bench, const std::string& program, const std::string& model,
                     double budget) {
  const auto folder = fs::absolute("build/benchmarks");
  system::write_file(folder / "sooner.toml", policy);
  (void)system::run_checked(
      {.arguments = {program, "compare", bench.real().text(), bench.copy().text(), "--workload",
                     model, "--budget", std::to_string(budget), "--config", folder / "sooner.toml",
                     "--json", folder / "sooner.json"},
       .inherits_environment = true});
  const auto report = core::parse_report(system::read_file(folder / "sooner.json"));
  Narrowing narrowing;
  analysis::Moments log_ratios;
  for (const auto& observation : report.workloads.at(0).observations) {
    log_ratios.add(observation.log_ratio);
    narrowing.radii.push_back(log_ratios.radius(analysis::interval_error).value_or(INFINITY));
    narrowing.of_a_pair += observation.timed;
  }
  narrowing.of_a_pair /= report.kernel_share().value_or(1) * static_cast<double>(log_ratios.count);
  return narrowing;
}

void compare_builds(const Arguments& arguments) {
  const Bench bench;
  const double budget = std::stod(arguments[1]);
  std::vector<dashboards::Row> rows{{"model", "width", "the other build", "this one", "sooner"}};
  for (const auto& model : workloads::default_names()) {
    if (workloads::load(model).is_suite) continue;
    const auto other = time_model(bench, fs::absolute(arguments[0]), model, budget);
    const auto own = time_model(bench, fs::absolute("build/upgate"), model, budget / 2);
    const double radius = std::max(other.last(), own.last());
    rows.push_back({model, fmt::format("±{:.2f} %", 100 * radius),
                    dashboards::time_text(other.time_to(radius)),
                    dashboards::time_text(own.time_to(radius)),
                    fmt::format("{:.1f}×", other.time_to(radius) / own.time_to(radius))});
  }
  std::cout << dashboards::table(rows, "lrrrr");
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 2, "sooner OTHER_UPGATE SECONDS", compare_builds);
}
