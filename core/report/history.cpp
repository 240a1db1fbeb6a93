#include "core/report/history.hpp"

#include <map>

#include "util/ranges.hpp"

namespace upgate::core {

Sides<Status> statuses_of(const Report& report, const WorkloadResult& workload) {
  static const std::map<Kind, Status> status_by_kind{{Kind::crash, Status::crashed},
                                                     {Kind::wrong_result, Status::wrong},
                                                     {Kind::timeout, Status::timeout},
                                                     {Kind::unsupported, Status::unsupported}};
  const Finding* worst = nullptr;
  for (const auto& finding : report.findings) {
    if (!status_by_kind.contains(finding.kind) || finding.origin == Origin::flaky ||
        finding.origin == Origin::pre_existing || !finding.targets.empty() ||
        !util::has(finding.reach.seen_in, workload.name))
      continue;
    if (worst == nullptr ||
        std::pair(finding.origin, finding.kind) < std::pair(worst->origin, worst->kind))
      worst = &finding;
  }
  if (worst == nullptr || workload.facts.command)
    return {workload.sides.baseline.status, workload.sides.candidate.status};
  Sides<Status> statuses{Status::ok, Status::ok};
  statuses[worst->origin == Origin::fixed ? Which::baseline : Which::candidate] =
      status_by_kind.at(worst->kind);
  return statuses;
}

std::vector<std::pair<Series, Point>> points_of(const Report& report) {
  std::vector<std::pair<Series, Point>> points;
  for (const auto& workload : report.workloads) {
    const Point point{statuses_of(report, workload), workload.shown_speed(),
                      workload.metric.has_value()};
    if (!point.speed.change && point.statuses.candidate == Status::not_run) continue;
    points.emplace_back(Series{workload.id, true, workload.facts.is_private}, point);
  }
  for (const auto& result : report.cases) {
    const Point point{{result.sides.baseline.status, result.sides.candidate.status}, result.speed};
    const auto [before, after] = point.statuses;
    if (!result.speed.change && after == Status::not_run) continue;
    const bool differs = before != after && before != Status::not_run;
    if (result.speed.time || result.named || differs || is_broken(before) || is_broken(after))
      points.emplace_back(Series{result.id}, point);
  }
  return points;
}

}  // namespace upgate::core
