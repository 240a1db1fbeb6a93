#pragma once
#include <string>
#include <vector>

#include "core/report/report.hpp"

// What is kept of each report to follow a workload or a case across versions.
namespace upgate::core {

// Times are comparable only between runs in which all of these are equal.
struct Machine {
  std::string runner;
  std::string identity;  // tells runners of one name apart, and is never shown
  std::string cpu, target, isa;
  int threads = 0;

  auto operator<=>(const Machine&) const = default;
};

// One library, as it was asked for and as it was loaded.
struct Build {
  std::string spec, version, sha256;

  auto operator<=>(const Build&) const = default;
};

// A finished job.
struct Run {
  std::int64_t job = 0, comparison = 0;
  Machine machine;
  Sides<Build> builds;
};

// A workload, by its id, or a case.
struct Series {
  std::string name;
  bool is_workload = false, is_private = false;
};

// How a workload or a case fared in one run.
struct Point {
  Sides<Status> statuses;
  Speed speed;             // only the change, speedup, interval and times
  bool is_metric = false;  // the times are a command's own figures, without a unit
};

struct HistoryEntry {
  Run run;
  Point point;
};

// A workload's own statuses, or else those of the worst failure that was seen in it. A workload
// with a broken case is never run as a whole.
[[nodiscard]] Sides<Status> statuses_of(const Report& report, const WorkloadResult& workload);

// The workloads that ran or broke, and the cases that were timed, named, broken, lost or gained.
// The thousands of cases that were only checked and correct would fill the database for nothing.
[[nodiscard]] std::vector<std::pair<Series, Point>> points_of(const Report& report);

}  // namespace upgate::core
