#include "dashboards/terminal/report.hpp"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/report/reach.hpp"
#include "dashboards/terminal/sections.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

constexpr std::size_t longest_untested = 36;
constexpr auto unlimited = std::numeric_limits<std::size_t>::max() / 2;

std::size_t lines_in(const std::string& text) { return std::ranges::count(text, '\n'); }

std::string line_of(const std::string& text) {
  return text.empty() ? text : util::replace_all(text, "\n", " ") + "\n";
}

// Half a range would mislead.
std::string label_of_numbers(OutlineLine line) {
  constexpr std::size_t longest = 9;
  const auto all = numbers_text(line);
  return code_points(all) <= longest ? all : fmt::format("{}, …", line.front().number);
}

std::string remarks_section(const core::Review& review) {
  std::string text = review.remarks.empty() ? "" : "Branch policy\n";
  for (const auto& remark : review.remarks) {
    text += fmt::format("  {}, {}\n      {}\n", remark.id, effect_of(remark), remark.summary);
    for (const auto& detail : remark.details) text += "      " + detail + "\n";
  }
  return text;
}

std::string tested_text(const core::Report& report) {
  const auto& [baseline, candidate] = report.installs;
  if (baseline.version.empty() || candidate.version.empty()) return {};
  auto text = fmt::format("Tested {} → {} on {}", baseline.version, candidate.version,
                          util::join_filled({report.cpu, report.isa, threads_text(report)}, ", "));
  if (!report.cases.empty()) text += ": " + checked_text(report);
  if (const auto& explored = report.explored)
    text +=
        (report.cases.empty() ? ": " : ", and ") + util::counted(explored->cases, "generated case");
  return text + ".";
}

// Lays out one review. Each part is fitted to the screen's width, except for the commands in it.
class Layout {
 public:
  Layout(const core::Review& review, const std::vector<Group>& groups, const Screen& screen)
      : review_(review),
        groups_(groups),
        columns_(screen.is_full ? unlimited : screen.columns),
        lines_(screen.is_full ? unlimited : screen.lines),
        is_full_(screen.is_full),
        speeds_(fitted(speeds_section(review, lines_ / 4))) {}

  // Without details, only the findings' lines grow to fill the screen.
  [[nodiscard]] std::string text(const std::string& head, const std::string& foot,
                                 bool with_details) {
    const auto whole = [&] {
      return util::join_filled({head, speeds_, findings(), util::join_filled(details_, "\n"),
                                not_tested_in_full(), summary() + foot},
                               "\n");
    };
    const auto fits = [&] { return is_full_ || lines_in(whole()) <= lines_; };
    if (!is_full_) {
      finding_lines_ = 0;
      const auto least = lines_in(whole());
      for (const auto& section : outline_of(review_, groups_, 0))
        finding_lines_ += is_on_screen(section.part) ? section.lines.size() : 0;
      finding_lines_ += lines_ - std::min(lines_, least);
    }
    if (!with_details) return whole();
    if (is_full_) detailed_ = groups_.size();
    while (detailed_ < groups_.size() && is_on_screen(groups_[detailed_].part())) {
      ++detailed_;
      if (fits()) continue;
      --detailed_;
      break;
    }
    lists_not_tested_ = true;
    lists_not_tested_ = fits();
    for (const auto& section : detail_sections()) {
      details_.push_back(section);
      if (!fits()) details_.pop_back();
    }
    return whole();
  }

 private:
  [[nodiscard]] std::string fitted(const std::string& text) const {
    return util::join(util::split(text, '\n'), "\n",
                      [&](const std::string& line) { return clipped(line, columns_); });
  }

  [[nodiscard]] std::string of_job(const std::string& job, const std::string& text) const {
    return review_.outcomes.size() > 1 && !job.empty() && !text.empty() ? job + ": " + text : text;
  }

  [[nodiscard]] std::string findings() const {
    auto sections = outline_of(review_, groups_, finding_lines_);
    std::erase_if(sections,
                  [&](auto& section) { return !is_full_ && !is_on_screen(section.part); });
    std::vector<Row> rows;
    for (const auto& section : sections) {
      for (const auto line : section.lines) {
        const auto& group = line.front();
        rows.push_back({label_of_numbers(line) + (group.first().blocking ? " !" : "  "),
                        label_of(group), size_of(group), "|"});
      }
    }
    const auto starts = align(rows, "rlrl");
    Strings texts;
    for (auto start = starts.begin(); const auto& [part, title, lines] : sections) {
      const bool blocks = lines.front().front().first().blocking;
      auto& text = texts.emplace_back(title + (blocks ? " (! blocks)\n" : "\n"));
      for (const auto line : lines) {
        const auto shown = finding_line(" " + start->substr(0, start->size() - 1), line);
        text += shown;
        ++start;
        if (std::cmp_less(line.data() - groups_.data(), detailed_))
          text += finding_details(line.front(), shown);
      }
    }
    return util::join(texts, "\n");
  }

  // The count of what is folded is never cut off.
  [[nodiscard]] std::string finding_line(const std::string& start, OutlineLine line) const {
    const auto& group = line.front();
    const auto folded = folded_text(line);
    const auto end = folded.empty() ? "" : "  [" + folded + "]";
    const auto place = util::replace_all(of_job(group.outcome->name, place_of(group)), "\n", " ");
    return clipped(start + place, columns_ - code_points(end)) + end + "\n";
  }

  [[nodiscard]] std::string not_tested_in_full() const {
    if (!lists_not_tested_) return {};
    std::string text;
    for (const auto& [entry, job] : not_tested_by_job(review_))
      text += "  " + of_job(job, entry.what + ": " + entry.reason) + "\n";
    return text.empty() ? "" : "Not tested\n" + text;
  }

  [[nodiscard]] std::string summary() const {
    Strings lines;
    const auto add = [&](const std::string& title, const std::string& text) {
      if (!text.empty()) lines.push_back(clipped(title + text, columns_));
    };
    add("Also: ", also_text(review_, groups_));
    Strings not_tested;
    for (const auto& [entry, job] : not_tested_by_job(review_))
      util::add_once(not_tested, clipped(entry.what, longest_untested));
    if (!lists_not_tested_) {
      // The count comes first, where it is never cut off.
      add(not_tested.size() > 2 ? fmt::format("Not tested ({}): ", not_tested.size())
                                : "Not tested: ",
          util::join(not_tested, "; "));
    }
    Strings doubts;
    for (const auto& [outcome, report] : core::reported(review_.outcomes)) {
      if (report.verdict == Verdict::fail) doubts.push_back(of_job(outcome.name, report.doubt()));
    }
    add("A pass would also need more evidence: ", util::join_filled(doubts, "; "));
    return util::join(lines, "", line_of);
  }

  [[nodiscard]] Strings detail_sections() const {
    Strings sections;
    for (const auto& [outcome, report] : core::reported(review_.outcomes)) {
      auto own = main_details(report);
      if (is_full_) util::append(own, other_details(report));
      std::erase(own, "");
      if (review_.outcomes.size() > 1 && !own.empty())
        own = {fmt::format("=== {} ===\n{}", outcome.name, util::join(own, "\n"))};
      util::append(sections, own);
    }
    return sections;
  }

  const core::Review& review_;
  const std::vector<Group>& groups_;
  std::size_t columns_, lines_;
  bool is_full_;
  std::string speeds_;
  std::size_t finding_lines_ = unlimited;
  std::size_t detailed_ = 0;  // this many of the first groups are given with their details
  bool lists_not_tested_ = false;
  Strings details_;
};

std::string head_of(const core::Review& review) {
  auto text = headline(review) + "\n";
  for (const auto& [file, versions] : review.subjects) {
    if (!file.empty())
      text += fmt::format("{}: {} → {}\n", file, versions.baseline, versions.candidate);
  }
  Strings scopes;
  for (const auto& [outcome, report] : core::reported(review.outcomes))
    util::add_once(scopes, report.scope);
  if (scopes.size() == 1) text += line_of(scopes[0]);
  return util::join_filled({text, remarks_section(review)}, "\n");
}

std::string foot_of(const core::Review& review, const std::vector<Group>& groups,
                    const Screen& screen) {
  Strings lines;
  const auto jobs = core::reported(review.outcomes);
  if (jobs.size() == 1) lines.push_back(tested_text(jobs[0].second));
  for (const auto& [outcome, report] : jobs) {
    auto phrases = report.unused_policy;
    phrases.insert(phrases.begin(), "The policy is " + report.policy.file);
    if (!report.policy.file.empty()) util::add_once(lines, util::join(phrases, "; "));
  }
  if (screen.is_kept && !jobs.empty()) {
    Strings hints;
    if (!groups.empty()) hints.push_back(fmt::format("upgate explain {}", groups[0].number));
    if (const auto hint = accept_hint(groups); !hint.empty()) hints.push_back(hint);
    if (!screen.is_full) hints.emplace_back("upgate show --full");
    if (!hints.empty()) lines.push_back("Next: " + util::join(hints, "  |  "));
  }
  return util::join(lines, "", line_of);
}

}  // namespace

std::string accept_hint(const std::vector<Group>& groups) {
  const auto blocking = util::filter(groups, [](auto& each) { return each.first().blocking; });
  if (blocking.empty()) return {};
  const auto own = util::filter(blocking, [](const Group& group) {
    const auto& report = group.outcome->report;
    return group.part() == core::Part::own || !report || !has_own_workloads(*report);
  });
  return fmt::format(
      "upgate accept {} --reason TEXT",
      own.empty() ? "elsewhere" : util::replace_all(numbers_text(own), {{"–", "-"}, {", ", ","}}));
}

std::string terminal_text(const core::Review& review, const Screen& screen) {
  const auto groups = groups_of(review);
  return (review.verdict ? verdict_text(*review.verdict, screen.colour) : "RUNNING") + "  " +
         util::printable(Layout(review, groups, screen)
                             .text(head_of(review), foot_of(review, groups, screen), true));
}

std::string screen_body(const core::Review& review, const Screen& screen) {
  const auto groups = groups_of(review);
  return util::printable(Layout(review, groups, screen).text("", "", false));
}

std::string terminal_text(const core::Report& report, bool colour) {
  return terminal_text(core::review_of({report}), {.colour = colour, .is_full = true});
}

std::string verdict_text(core::Verdict verdict, bool colour, std::array<const char*, 3> words) {
  constexpr std::array colours{fmt::terminal_color::green, fmt::terminal_color::red,
                               fmt::terminal_color::yellow};
  const auto style = colour
                         ? fmt::emphasis::bold | fg(colours.at(static_cast<std::size_t>(verdict)))
                         : fmt::text_style();
  return fmt::format(style, "{}", words.at(static_cast<std::size_t>(verdict)));
}

}  // namespace upgate::dashboards
