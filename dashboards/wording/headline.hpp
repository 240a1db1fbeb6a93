#pragma once
#include <string>

#include "core/report/report.hpp"
#include "core/report/review.hpp"

// What a reviewer reads first, as plain text: the headline, and what was tested.
namespace upgate::dashboards {

using core::Change;
using core::Kind;
using core::Origin;
using core::Verdict;
using core::Which;

// What follows the verdict in every output: the reasons of the jobs that decide it.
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

// "4,069 of 4,100 cases ran on both sides", or "could be created" where nothing is executed.
[[nodiscard]] std::string checked_text(const core::Report& report);
// "Explored 21,340 generated cases with seed 0, ...". Empty if nothing was explored.
[[nodiscard]] std::string explored_text(const core::Report& report);

// All that was not tested, each with the name of its job, or none if it concerns the whole review.
[[nodiscard]] std::vector<std::pair<core::NotTested, std::string>> not_tested_by_job(
    const core::Review& review);

}  // namespace upgate::dashboards
