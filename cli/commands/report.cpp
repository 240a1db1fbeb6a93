// `show`, `explain` and `accept`, which work on a finished report and run nothing.
#include <fmt/core.h>

#include <iostream>
#include <set>

#include "analysis/verdict/policy.hpp"
#include "analysis/verdict/review.hpp"
#include "analysis/verdict/verdict.hpp"
#include "cli/commands/local.hpp"
#include "cli/config.hpp"
#include "core/report/json.hpp"
#include "core/report/privacy.hpp"
#include "dashboards/wording/findings.hpp"
#include "dashboards/wording/headline.hpp"
#include "system/files.hpp"
#include "system/interrupt.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/input.hpp"

namespace upgate::cli {
using core::Group;
namespace {

constexpr auto elsewhere = "elsewhere";
constexpr std::size_t largest_report_file = 2'000'000'000;

// With `--json - 2>&1`, or in a CI log, other lines stand around the report.
std::string read_report(const std::string& file) {
  const auto text = system::interruptibly([file] {
    workloads::Input input(file);
    std::string all;
    while (const auto line = input.line()) {
      if (all.empty() && !util::trim(*line).starts_with('{')) continue;
      all.append(*line).append(input.is_mid_line() ? "" : "\n");
      if (all.size() > largest_report_file)
        throw util::InputError("cannot read '{}': it is over 2 GB.", file);
    }
    return all;
  });
  const auto end = text.rfind('}');
  if (end == std::string::npos)
    throw util::InputError("'{}' has no JSON. Give a file that --json wrote.", file);
  return text.substr(0, end + 1);
}

// The file of a kept report need not exist yet, or any more.
ConfigText text_of_config(const std::string& path) {
  if (!fs::exists(fs::symlink_status(path))) return {};
  return read_config(fs::proximate(path).string());
}

void judge_under(const ConfigText& config, core::Review& review) {
  const auto policy = core::parse_config(config.text, config.file).policy;
  for (auto& outcome : review.outcomes) {
    if (outcome.report) analysis::judge_under(policy, *outcome.report);
  }
  analysis::judge(review);
}

// A server's report stays as the server judged it, until it is given a policy here.
core::Review open_kept(const KeptReport& kept) {
  auto review = core::parse_review(kept.json).review;
  if (!kept.config.empty()) judge_under(text_of_config(kept.config), review);
  return review;
}

// "7", "3-7" or "3–7", as reports write it.
std::optional<std::pair<int, int>> range_in(const std::string& word) {
  const auto ends = util::split(util::replace_all(word, {{"–", "-"}, {"..", "-"}, {"#", ""}}), '-');
  const auto first = util::parse_number<int>(ends.front());
  const auto last = util::parse_number<int>(ends.back());
  if (ends.size() > 2 || !first || !last) return std::nullopt;
  return std::pair(*first, *last);
}

Strings words_of(const ReportArguments& arguments) {
  return split_lists({util::lower(util::join(arguments.findings, " "))});
}

std::vector<Group> choose_groups(const std::vector<Group>& groups, const Strings& words) {
  std::set<int> numbers;
  for (const auto& word : words) {
    const auto range = range_in(word);
    const auto is_named = [&](const Group& group) {
      if (range) return group.number >= range->first && group.number <= range->second;
      if (word == elsewhere) return group.part() == core::Part::elsewhere && group.first().blocking;
      return group.first().cause == word || util::has(group.findings, word, &core::Finding::id);
    };
    const auto named = util::filter(groups, is_named);
    if (named.empty() && word != elsewhere)
      throw util::InputError("the last report has no finding '{}'. {}", word,
                             groups.empty()
                                 ? "It has no findings."
                                 : fmt::format("Its numbers are {}; 'upgate show' lists them.",
                                               dashboards::numbers_text(groups)));
    for (const auto& group : named) numbers.insert(group.number);
  }
  return util::filter(groups, [&](const Group& group) { return numbers.contains(group.number); });
}

// An id alone would tell a reviewer nothing. The file is often public, so no private shape goes in.
std::string comment_on(const Group& group) {
  const auto& finding = group.first();
  const auto& report = group.outcome->report;
  const bool may_tell =
      report && std::ranges::none_of(report->workloads, [&](const core::WorkloadResult& workload) {
        return workload.facts.is_private && util::has(finding.reach.workloads, workload.name);
      });
  const auto text = util::join_filled({dashboards::label_of(group), dashboards::size_of(group),
                                       may_tell ? dashboards::place_of(group) : ""},
                                      ", ");
  return "# " + util::join(util::words(util::printable(text)), " ") + "\n";
}

// The layers that may be slow enough to block are no findings, and yet prevent a pass.
Strings open_layers_of(const core::Review& review) {
  Strings layers;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    for (const auto& id : analysis::policy::open_layers(report)) util::add_once(layers, id);
  }
  return layers;
}

std::string entries_for(const std::vector<Group>& groups, const Strings& layers,
                        const std::string& reason) {
  Strings entries;
  for (const auto& group : groups) {
    if (core::is_private_id(group.id()))
      throw util::InputError(
          "finding {} is private, and this report hides its id. Accept it from a report that was "
          "made without --public, or with --show-private.",
          group.number);
    util::add_once(entries, comment_on(group) +
                                core::toml_text(analysis::policy::acceptance_for(group, reason)));
  }
  for (const auto& id : layers)
    entries.push_back("# a layer of models that may be slower, and was not timed\n" +
                      core::toml_text({.selector = {.case_id = id}, .reason = reason}));
  return util::join(entries, "\n");
}

ConfigText with_entries(const std::string& path, const std::string& entries) {
  const auto old = text_of_config(path).text;
  const auto added = (old.empty() ? "" : "\n") + entries;
  const ConfigText config{
      fs::proximate(path),
      old + (util::contains(old, "\r\n") ? util::replace_all(added, "\n", "\r\n") : added)};
  try {
    if (config.text.size() > core::Policy::largest_file)
      throw util::InputError("it would have over 1 MB.");
    (void)core::parse_config(config.text, config.file);
  } catch (const util::InputError& error) {
    throw util::InputError("cannot add to {}: {}\nNothing was changed. Add these by hand:\n\n{}",
                           config.file, error.what(), entries);
  }
  return config;
}

}  // namespace

int show_report(const ReportArguments& arguments) {
  const Output output(arguments.json);
  const ReviewFiles files(arguments.markdown, arguments.html, arguments.shows_private);
  auto kept = arguments.file.empty() ? kept_report(arguments.back)
                                     : KeptReport{read_report(arguments.file), config_path({})};
  if (arguments.config) {
    (void)read_config(arguments.config);  // a file that was named must exist
    kept.config = config_path(arguments.config);
  }
  OutputFiles(
      {{"--json", arguments.json}, {"--markdown", arguments.markdown}, {"--html", arguments.html}})
      .protect(Strings{arguments.file, kept.config});

  auto saved = core::parse_review(kept.json);
  auto& review = saved.review;
  const auto before = review.verdict;
  if (!kept.config.empty()) judge_under(text_of_config(kept.config), review);
  if (!arguments.file.empty() && before && before != review.verdict)
    std::cerr << fmt::format("The saved verdict was {}, under the policy of that run.\n",
                             util::upper(name_of(*before)));
  auto screen = output.screen(arguments.is_full);
  const bool is_last = arguments.file.empty() && arguments.back == 0 && !arguments.config;
  screen.is_kept = is_last || keep_report(kept);
  output.write(dashboards::terminal_text(review, screen),
               !output.wants_json()     ? ""
               : saved.is_single_report ? core::to_json(core::reported(review.outcomes)[0].second)
                                        : core::json_of_review(review, std::nullopt));
  files.write(review);
  return exit_code(review.verdict.value_or(core::Verdict::undecided));
}

int explain(const ReportArguments& arguments) {
  const auto review = open_kept(kept_report());
  const auto groups = choose_groups(groups_of(review), words_of(arguments));
  print(groups.empty() ? "Nothing blocks elsewhere.\n"
                       : util::join(groups, "\n", [](const Group& group) {
                           return dashboards::terminal_text(group);
                         }));
  return 0;
}

int accept(const ReportArguments& arguments) {
  const auto reason = util::trim(arguments.reason);
  if (reason.empty()) throw util::InputError("--reason is empty. Say why, for the reviewer.");
  auto kept = kept_report();
  const bool is_servers = kept.config.empty();
  const bool has_other_config = is_servers || arguments.config;
  if (has_other_config) kept.config = config_path(arguments.config);
  require_writable(kept.config, "--config");
  auto review = open_kept(kept);
  const auto groups = util::filter(choose_groups(groups_of(review), words_of(arguments)),
                                   [](const Group& group) { return group.first().blocking; });
  const auto layers =
      util::has(words_of(arguments), elsewhere) ? open_layers_of(review) : Strings{};
  if (groups.empty() && layers.empty()) {
    print("None of these blocks, so nothing was written.\n");
    return 0;
  }
  const auto config = with_entries(kept.config, entries_for(groups, layers, reason));
  system::write_file(kept.config, config.text);
  if (has_other_config) keep_report(kept);
  const auto accepted =
      util::join_filled({groups.empty() ? "" : "no. " + dashboards::numbers_text(groups),
                         layers.empty() ? "" : util::counted(layers.size(), "untimed layer")},
                        " and ");
  auto text = fmt::format("Accepted {} in {}.{}\n", accepted, config.file,
                          is_servers ? " The server goes by its own upgate.toml." : "");
  judge_under(config, review);
  print(util::printable(text) +
        dashboards::verdict_text(review.verdict.value_or(core::Verdict::undecided),
                                 Output({}).has_colour()) +
        util::printable("  " + dashboards::headline(review) + "\n"));
  if (const auto hint = dashboards::accept_hint(groups_of(review)); !hint.empty())
    print("Next: " + hint + "\n");
  return 0;
}

}  // namespace upgate::cli
