#pragma once
#include <string>

#include "core/report/report.hpp"
#include "core/report/review.hpp"

// What a reviewer reads first, as plain text: the headline, and the headings of the findings.
namespace upgate::dashboards {

using core::Change;
using core::Kind;
using core::Origin;
using core::Verdict;
using core::Which;

// Such as "ResNet50 1.70× faster (1.66–1.74) on aarch64; 1 new crash".
[[nodiscard]] std::string headline(const core::Review& review);
// The same for one job, without its name.
[[nodiscard]] std::string headline(const core::Outcome& outcome);

// Gives the text a capital letter. Only for upgate's own words: a name keeps its case.
[[nodiscard]] std::string capitalised(std::string text);

// "ResNet50 int8" for resnet50:int8.
[[nodiscard]] std::string workload_title(const std::string& name);
// "1.25× slower (1.20–1.30)". A slowdown is inverted, so that its figure is above 1.
[[nodiscard]] std::string change_text(const core::Speed& speed);

// "refuses", "warns", "undecided" or "accepted: REASON".
[[nodiscard]] std::string effect_of(const core::Remark& remark);

// Findings with one cause. `first` points into the report.
struct Group {
  const core::Finding* first;
  std::size_t cases, findings;
};
// Worst first, without gains in speed.
[[nodiscard]] std::vector<Group> groups_of(const core::Report& report);
// Such as "new crash in kernels, 26 cases".
[[nodiscard]] std::string heading_of(const Group& group);

// What a finding needs, and the networks that it hits, each as a sentence.
[[nodiscard]] Strings reach_lines(const core::Finding& finding);
// "4,069 of 4,100 cases ran on both sides", or "could be created" where nothing is executed.
[[nodiscard]] std::string checked_text(const core::Report& report);
// "Explored 21,340 generated cases with seed 0, ...". Empty if nothing was explored.
[[nodiscard]] std::string explored_text(const core::Report& report);

// All that was not tested, each with the name of its job, or none if it concerns the whole review.
[[nodiscard]] std::vector<std::pair<core::NotTested, std::string>> not_tested_by_job(
    const core::Review& review);

}  // namespace upgate::dashboards
