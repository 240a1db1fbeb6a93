#pragma once
#include <span>

#include "dashboards/wording/findings.hpp"

// Fits a review's findings on one screen. The terminal, the comment and the page all show this.
namespace upgate::dashboards {

// The first group is shown. The others are folded behind it: they have its rank, and none is
// larger.
using OutlineLine = std::span<const Group>;

struct OutlineSection {
  core::Part part{};
  std::string title;
  std::vector<OutlineLine> lines;
};

// `groups` come from core::groups_of, and must outlive the result. Every rank gets a line, even
// past `most_lines`. The other lines go first to what blocks, and then to the largest. The parts
// `shared` and `fixed` are never folded, and do not count.
[[nodiscard]] std::vector<OutlineSection> outline_of(const core::Review& review,
                                                     std::span<const Group> groups,
                                                     std::size_t most_lines);

// Whether the part is on the first screen. also_text() sums up the others.
[[nodiscard]] constexpr bool is_on_screen(core::Part part) { return part <= core::Part::elsewhere; }

// "and 12 more", "and 12 smaller" or "also on 2 other jobs". Empty if nothing is folded.
[[nodiscard]] std::string folded_text(OutlineLine line);

// Such as "4 fixes (no. 31–34), 80 cases gained (no. 35), 12 faster cases". Empty if there are
// none.
[[nodiscard]] std::string also_text(const core::Review& review, std::span<const Group> groups);

}  // namespace upgate::dashboards
