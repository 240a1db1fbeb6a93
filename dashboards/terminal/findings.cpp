#include <fmt/core.h>

#include <algorithm>

#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

constexpr std::size_t most_in_full = 12, most_in_short = 5, most_frames = 4;
constexpr auto indent = "      ";

std::string in_full(const Group& group) {
  const auto& finding = *group.first;
  const auto effect = finding.blocking           ? "blocks"
                      : finding.accepted.empty() ? "does not block"
                                                 : "accepted: " + finding.accepted;
  auto text =
      fmt::format("  {}, {}\n{}", heading_of(group), effect, indented(finding.summary, indent));
  for (const auto& line : reach_lines(finding)) text += indented(line, indent);
  if (const auto& symptom = finding.symptom; symptom && finding.kind != Kind::wrong_result) {
    auto frames = symptom->backtrace;
    frames.resize(std::min(frames.size(), most_frames));
    if (symptom->kernel.empty() && !frames.empty())
      text += indented("at " + util::join(frames, " ← "), indent);
  }
  // A command has no backtrace, so its last line of output is the best hint.
  if (finding.symptom && finding.symptom->phase == core::Phase::run &&
      !finding.symptom->trace.empty())
    text += indented("It last printed: " + finding.symptom->trace.back(), indent);
  text += indented(finding.reproducer, indent);
  return finding.benchdnn.empty() ? text : text + indented(finding.benchdnn, indent);
}

std::string in_short(const Group& group) {
  const auto& finding = *group.first;
  return fmt::format(
      "  {}: {}\n{}{}", heading_of(group), finding.summary,
      util::join(reach_lines(finding), "", [](auto& line) { return indented(line, indent); }),
      indented(finding.case_id.empty() ? finding.reproducer : finding.case_id, indent));
}

}  // namespace

std::string findings_section(const core::Report& report) {
  struct Part {
    const char* title;
    std::size_t most;
    std::string text;
    std::size_t count = 0;
  };
  std::array parts{
      Part{
          "Findings, each with the command that reproduces it (in a clone, write ./run for upgate)",
          most_in_full},
      Part{"Fixed by the candidate", most_in_short}, Part{"Newly supported", most_in_short},
      Part{"Not this upgrade's doing", most_in_short}};
  for (const auto& group : groups_of(report)) {
    const auto& finding = *group.first;
    const bool is_full = finding.origin == Origin::introduced || finding.origin == Origin::flaky ||
                         finding.case_id.empty() || report.find_case(finding.case_id).named;
    auto& part = parts.at(is_full                             ? 0
                          : finding.origin != Origin::fixed   ? 3
                          : finding.kind == Kind::unsupported ? 2
                                                              : 1);
    if (++part.count <= part.most) part.text += is_full ? in_full(group) : in_short(group);
  }
  Strings sections;
  for (const auto& [title, most, text, count] : parts) {
    if (count > 0) sections.push_back(fmt::format("{}\n{}{}", title, text, more_text(count, most)));
  }
  return util::join(sections, "\n");
}

}  // namespace upgate::dashboards
