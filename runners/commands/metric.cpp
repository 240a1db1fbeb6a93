// Reads a metric from what a run of a team's command printed.

#include <cmath>
#include <nlohmann/json.hpp>

#include "runners/commands/runs.hpp"
#include "util/text.hpp"
#include "workloads/batch.hpp"
#include "workloads/input.hpp"

namespace upgate::runners {
namespace {

// Any run of spaces matches any other, since programs align their columns.
std::string squeezed(std::string_view text) { return util::join(util::words(text), " "); }

std::optional<std::string> number_in(const std::string& line, const std::string& before,
                                     const std::string& after) {
  constexpr auto digits = "0123456789.,";
  std::optional<std::string> last;
  for (auto at = line.find_first_of("0123456789"); at != std::string::npos;) {
    auto end = std::min(line.find_first_not_of(digits, at), line.size());
    if (const auto exponent = util::lower(line.substr(end, 2));
        exponent == "e-" || exponent == "e+")
      end = std::min(line.find_first_not_of(digits, end + 2), line.size());
    while (line[end - 1] == '.' || line[end - 1] == ',') --end;
    if (at > 0 && (line[at - 1] == '.' || line[at - 1] == '-') && !before.ends_with(line[at - 1]))
      --at;
    const std::string_view view = line;
    if (view.substr(0, at - (at > 0 && line[at - 1] == ' ' ? 1 : 0)).ends_with(before) &&
        view.substr(end + (line[end] == ' ' ? 1 : 0)).starts_with(after))
      last = line.substr(at, end - at);
    at = line.find_first_of("0123456789", end);
  }
  return last;
}

Metric sum_of(const nlohmann::json& benchmarks) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  std::map<std::string, std::vector<double>> times;
  for (const auto& entry : benchmarks) {
    const std::string name = entry.value("run_name", entry.at("name"));
    if (entry.value("error_occurred", false))
      throw NotShown("the benchmark " + name + " reports an error");
    // With --benchmark_report_aggregates_only, the mean is all there is.
    if (entry.value("skipped", false) || entry.value("aggregate_name", "mean") != "mean") continue;
    times[name].push_back(entry.at("real_time").get<double>() *
                          units.at(entry.value("time_unit", "ns")));
  }
  Metric metric;
  for (const auto& [name, repetitions] : times) {
    metric.value += std::accumulate(repetitions.begin(), repetitions.end(), 0.0) /
                    static_cast<double>(repetitions.size());
    metric.parts.insert(name);
  }
  if (metric.value <= 0 || !std::isfinite(metric.value))
    throw NotShown("its Google Benchmark JSON has no times");
  return metric;
}

}  // namespace

Metric read_metric(const fs::path& log, const std::string& pattern) {
  const auto placeholder = pattern.find("{}");
  const auto before = squeezed(pattern.substr(0, placeholder));
  const auto after = squeezed(pattern.substr(placeholder + 2));
  std::optional<std::string> last;
  for (workloads::Input input(log); const auto line = input.line();) {
    if (auto number = number_in(squeezed(*line), before, after)) last = std::move(number);
  }
  if (!last) throw NotShown("no line of its output has '{}'", pattern);
  const auto value = util::parse_number<double>(*last);
  if (!value || *value <= 0)
    throw NotShown("its metric is '{}', and must be a number above 0 without commas", *last);
  return {*value};
}

Metric read_benchmarks(const fs::path& file) {
  // The program's other output may surround the JSON.
  std::string text;
  for (workloads::Input input(file); const auto line = input.line();) {
    if (text.size() > workloads::largest_text_file)
      throw NotShown("its Google Benchmark JSON is over 16 MB");
    if (!text.empty() || line->starts_with('{')) text += *line;
    if (!text.empty() && line->starts_with('}')) break;
  }
  try {
    return sum_of(nlohmann::json::parse(text).at("benchmarks"));
  } catch (const NotShown&) {
    throw;
  } catch (const std::exception&) {
    throw NotShown(
        "it wrote no Google Benchmark JSON. Give it --benchmark_out=FILE, or "
        "--benchmark_format=json for \"-\"");
  }
}

}  // namespace upgate::runners
