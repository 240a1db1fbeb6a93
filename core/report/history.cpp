#include "core/report/history.hpp"

namespace upgate::core {

std::vector<std::pair<Series, Point>> points_of(const Report& report) {
  const auto point_of = [](const Result& result) {
    return Point{{result.sides.baseline.status, result.sides.candidate.status}, result.speed};
  };
  const auto has_run = [](const Result& result) {
    return result.speed.change || result.sides.candidate.status != Status::not_run;
  };
  std::vector<std::pair<Series, Point>> points;
  for (const auto& workload : report.workloads) {
    if (!has_run(workload)) continue;
    auto point = point_of(workload);
    point.speed = workload.shown_speed();
    point.is_metric = workload.metric.has_value();
    points.emplace_back(Series{workload.id, true, workload.facts.is_private}, point);
  }
  for (const auto& result : report.cases) {
    if (!has_run(result)) continue;
    const auto point = point_of(result);
    const auto [before, after] = point.statuses;
    const bool differs = before != after && before != Status::not_run;
    if (result.speed.time || result.named || differs || is_broken(before) || is_broken(after))
      points.emplace_back(Series{result.id}, point);
  }
  return points;
}

}  // namespace upgate::core
