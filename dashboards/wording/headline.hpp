#pragma once
#include "core/report/review.hpp"

// The headline: the one line that a reviewer reads first, as plain text.
namespace upgate::dashboards {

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

}  // namespace upgate::dashboards
