#include "workloads/own_outputs.hpp"

#include <algorithm>

#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/json_outline.hpp"

namespace upgate::workloads {
namespace {

bool is_json_report(std::string_view start) {
  constexpr int deepest = 32;
  // A title or a Markdown fence may stand in front.
  const auto brace = start.find('{');
  if (brace == std::string_view::npos || util::contains(start.substr(0, brace), "_verbose"))
    return false;
  start.remove_prefix(brace);
  const auto outline = outline_of(start, deepest);
  // A program may print JSON of its own before its log.
  if (util::contains(start.substr(std::min(outline.end, start.size())), "_verbose,")) return false;
  // For each kind of report, keys that come early both as upgate writes it and with sorted keys.
  for (const auto* keys :
       {"verdict", "baseline candidate", "baseline build_only", "reports", "pins", "shrunk",
        "changes builds", "noise", "soname", "ready checks", "cache installs"}) {
    if (std::ranges::all_of(util::words(keys),
                            [&](auto& key) { return outline.keys.contains(key); }))
      return true;
  }
  return false;
}

bool is_text_report(std::string_view start) {
  if (start.starts_with("<!DOCTYPE html>")) return util::contains(start, " · upgate</title>");
  if (start.starts_with("<?xml")) return util::contains(start, "<testsuites name=\"upgate\"");
  const auto first = util::words(start.substr(0, std::min<std::size_t>(start.find('\n'), 100)));
  const auto is_verdict = [](const std::string& word) {
    return util::is_listed(word, "PASS FAIL UNDECIDED DONE FOUND NONE");
  };
  if (first.size() == 3 && first[0] == "##") return is_verdict(first[2]);
  // A test runner's log, or a list of cases, may start with such a word too.
  return !first.empty() && is_verdict(first[0]) && start.starts_with(first[0] + "  ") &&
         !util::contains(start, ",info,") &&
         (util::contains(start, "upgate") || util::contains(start, "baseline") ||
          util::contains(start, " → "));
}

}  // namespace

void refuse_if_report(std::string_view text, const std::string& file) {
  auto start = text.substr(0, report_start_size);
  start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
  if (!is_json_report(start) && !is_text_report(start)) return;
  throw util::InputError(
      "'{}' is a report that upgate wrote, and not a workload.\nGive the log, the benchdnn file, "
      "the model or the saved workload that was compared. To run one case of a report again, give "
      "its line to --case.",
      file);
}

}  // namespace upgate::workloads
