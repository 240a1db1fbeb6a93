// The cards that show findings.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "dashboards/wording/headline.hpp"
#include "dashboards/wording/outline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// As many lines as a terminal's screen has for findings.
constexpr std::size_t most_outline_lines = 24;
// The limit for each fold. Further findings can still be found in the list of cases.
constexpr std::size_t most_cards = 60;
// Up to this many findings are shown with their details.
constexpr std::size_t most_open_cards = 3;

View cards_view(std::span<const Group> groups, const Links& links) {
  View view{
      {"cards", View::array()},
      {"more", groups.size() > most_cards ? util::count_text(groups.size() - most_cards) : ""}};
  for (const auto& group : groups.first(std::min(groups.size(), most_cards)))
    view["cards"].push_back(finding_view(group, links));
  return view;
}

View line_view(OutlineLine line, bool is_open, const Links& links) {
  View view{{"first", finding_view(line.front(), links)}, {"folded", nullptr}};
  view["first"]["is_open"] = is_open;
  if (line.size() == 1) return view;
  view["folded"] = cards_view(line.subspan(1), links);
  view["folded"]["text"] = fmt::format("{} ({})", folded_text(line), numbers_text(line.subspan(1)));
  return view;
}

}  // namespace

View symptom_view(const core::Symptom& symptom) {
  if (symptom.backtrace.empty() && symptom.trace.empty() && symptom.kernel.empty()) return {};
  return {{"kernel", symptom.kernel},
          {"backtrace", util::join(symptom.backtrace, "\n")},
          {"last_lines", util::join(symptom.trace, "\n")}};
}

View finding_view(const Group& group, const Links& links) {
  const auto& finding = group.first();
  const auto& outcome = *group.outcome;
  auto [title, tone] = badge_of(finding);
  title = capitalised(title);
  if (group.cases > 1) title += ", " + util::counted(group.cases, "case");
  if (!finding.workload.empty())
    title += (finding.case_id.empty() ? ": " : " in ") + workload_title(finding.workload);
  const auto effect = finding.blocking           ? Badge{"blocks", Tone::bad}
                      : finding.accepted.empty() ? Badge{"does not block"}
                                                 : Badge{"accepted", Tone::unsure};
  // A compiler's errors keep their lines.
  const auto summary = first_line(finding.summary);
  const auto symptom = finding.symptom ? symptom_view(*finding.symptom) : View();
  // The report's pages of cases are those of its own CPU.
  const bool has_pages = !finding.case_id.empty() && finding.targets.empty();
  return {
      {"heading", title},
      {"tone", tone_name(tone)},
      {"effect", effect.view()},
      {"is_blocking", finding.blocking},
      {"accepted", finding.accepted},
      {"job", outcome.name},
      {"target", outcome.target},
      {"id", group.id()},
      {"number", group.number > 0 ? View(group.number) : View()},
      {"label", label_of(group)},
      {"size", size_of(group)},
      {"place", place_of(group)},
      {"is_open", false},
      {"bisect_action", links.bisect ? links.bisect(outcome, finding) : ""},
      {"summary", capitalised(summary)},
      {"lines", util::trim(finding.summary.substr(summary.size()))},
      {"reach", reach_lines(group)},
      {"case", finding.case_id},
      {"case_link", has_pages ? links.one_case(outcome, finding.case_id) : ""},
      {"cases_link", has_pages && group.cases > 1
                         ? links.cases({{"job", outcome.name}, {"finding", finding.cause_or_id()}})
                         : ""},
      {"symptom", symptom},
      {"reproducer", command_view("upgate", finding.reproducer)},
      {"benchdnn", command_view("benchdnn", finding.benchdnn)},
      {"has_details", !finding.benchdnn.empty() || !symptom.is_null()}};
}

View findings_view(const core::Review& review, const Links& links) {
  const auto groups = groups_of(review);
  const auto on_screen =
      std::ranges::count_if(groups, [](const Group& group) { return is_on_screen(group.part()); });
  View view{
      {"sections", View::array()}, {"others", View::array()}, {"also", also_text(review, groups)}};
  for (const auto& [part, title, lines] : outline_of(review, groups, most_outline_lines)) {
    View section{{"name", title}};
    if (is_on_screen(part)) {
      for (const auto line : lines)
        section["outline"].push_back(
            line_view(line, std::cmp_less_equal(on_screen, most_open_cards), links));
    } else {
      section.update(cards_view({lines.front().data(), lines.size()}, links));
      section["count"] = util::count_text(lines.size());
    }
    view[is_on_screen(part) ? "sections" : "others"].push_back(std::move(section));
  }
  return view;
}

}  // namespace upgate::dashboards
