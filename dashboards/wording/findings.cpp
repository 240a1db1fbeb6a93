#include "dashboards/wording/findings.hpp"

#include <fmt/core.h>

#include <map>

namespace upgate::dashboards {

std::vector<Group> groups_of(const core::Report& report) {
  std::vector<Group> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const auto& finding : report.findings) {
    if (finding.kind == core::Kind::faster) continue;
    const auto [place, is_new] =
        places.try_emplace({finding.cause, finding.accepted}, groups.size());
    if (is_new || finding.cause.empty()) groups.push_back({&finding});
    auto& group = finding.cause.empty() ? groups.back() : groups[place->second];
    group.cases += finding.cases.size();
    ++group.findings;
  }
  return groups;
}

std::string heading_of(const Group& group) {
  const auto& finding = *group.first;
  const auto where = finding.workload.empty()  ? ""
                     : finding.case_id.empty() ? ": " + finding.workload
                                               : " in " + finding.workload;
  return fmt::format("{} {}{}{}", name_of(finding.origin), name_of(finding.kind), where,
                     group.cases > 1 ? fmt::format(", {} cases", group.cases) : "");
}

}  // namespace upgate::dashboards
