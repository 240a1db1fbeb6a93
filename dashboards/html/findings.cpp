// The cards that show findings.
#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// The limit for each part of the page. Further findings can still be found in the list of cases.
constexpr std::size_t most_cards = 50;

struct Card {
  Group group;
  const core::Outcome* outcome;
};

View cards_view(const std::multimap<std::tuple<bool, Origin, Kind>, Card>& cards, const char* name,
                const Links& links) {
  if (cards.empty()) return {};
  View view{{"count", count_text(cards.size())},
            {"more", cards.size() > most_cards ? count_text(cards.size() - most_cards) : ""}};
  auto& shown = view["cards"];
  for (const auto& [rank, card] : cards) {
    if (shown.size() == most_cards) break;
    shown.push_back(finding_view(card.group, *card.outcome, links));
    shown.back()["anchor"] = fmt::format("{}-{}", name, shown.size());
  }
  return view;
}

}  // namespace

View symptom_view(const core::Symptom& symptom) {
  if (symptom.backtrace.empty() && symptom.trace.empty() && symptom.kernel.empty()) return {};
  return {{"kernel", symptom.kernel},
          {"backtrace", util::join(symptom.backtrace, "\n")},
          {"last_lines", util::join(symptom.trace, "\n")}};
}

View finding_view(const Group& group, const core::Outcome& outcome, const Links& links) {
  const auto& finding = *group.first;
  auto [title, tone] = badge_of(finding);
  title = capitalised(title);
  if (group.cases > 1) title += ", " + count_text(group.cases, "case");
  if (!finding.workload.empty())
    title += (finding.case_id.empty() ? ": " : " in ") + workload_title(finding.workload);
  const auto effect = finding.blocking           ? Badge{"blocks", Tone::bad}
                      : finding.accepted.empty() ? Badge{"does not block"}
                                                 : Badge{"accepted", Tone::unsure};
  // A compiler's errors keep their lines.
  const auto first_line = finding.summary.substr(0, finding.summary.find('\n'));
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
      {"id", group.findings > 1 ? finding.cause : finding.id},
      {"summary", capitalised(first_line)},
      {"lines", util::trim(finding.summary.substr(first_line.size()))},
      {"reach", reach_lines(finding)},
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
  std::map<std::string, std::multimap<std::tuple<bool, Origin, Kind>, Card>> parts;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    for (const auto& group : groups_of(report)) {
      const auto& finding = *group.first;
      const auto* part = finding.origin == Origin::introduced || finding.blocking ? "brought"
                         : finding.origin == Origin::fixed                        ? "fixed"
                                                                                  : "shared";
      parts[part].emplace(std::tuple{!finding.blocking, finding.origin, finding.kind},
                          Card{group, &outcome});
    }
  }
  // If anything blocks, and over three new findings do not block, the latter are folded away.
  auto& brought = parts["brought"];
  const auto tail = brought.lower_bound({true, {}, {}});
  if (tail != brought.begin() && std::distance(tail, brought.end()) > 3) {
    parts["minor"].insert(tail, brought.end());
    brought.erase(tail, brought.end());
  }
  View view;
  for (const auto* part : {"brought", "minor", "fixed", "shared"})
    view[part] = cards_view(parts[part], part, links);
  return view;
}

}  // namespace upgate::dashboards
