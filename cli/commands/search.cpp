// bisect, recommend and shrink.
#include "dashboards/terminal/report.hpp"

#include <fmt/core.h>

#include "cli/commands/compare.hpp"
#include "cli/config.hpp"
#include "dashboards/markdown/documents.hpp"
#include "runners/reproducer/bug_report.hpp"
#include "runners/search/search.hpp"
#include "system/files.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::cli {
namespace {

runners::Search search_of(const SearchArguments& arguments, std::size_t fewest) {
  const auto typed = core::expand_ranges(arguments.specs);
  if (typed.size() < fewest || typed.size() > core::most_listed_versions)
    throw util::InputError(
        "name from {} to {} versions, such as debian:bookworm debian:trixie, or a "
        "range such as git:v3.6..v3.7.",
        fewest, core::most_listed_versions);
  const auto& git = arguments.run.git_for_both;
  auto search = arguments.search;
  for (const auto& text : typed) {
    auto& spec = search.specs.emplace_back(core::parse_spec(text));
    if (spec.source != core::Source::git) continue;
    spec.cmake_options = git.cmake_options;
    spec.patches = git.patches;
    spec.acl = git.acl;
  }
  if (!util::has(search.specs, core::Source::git, &core::Spec::source) && !git.is_empty())
    throw util::InputError(
        "--cmake-option, --patch and --acl are for git: specs, and none is one.");
  search.comparison = comparison_without_specs(arguments.run, load_config(arguments.run.config),
                                               search.specs.back());
  if (util::contains(search.comparison.isa, ","))
    throw util::InputError("a search is for one ISA. Run it once for each.");
  return search;
}

void expect_bug_files(SearchArguments& arguments, const std::string& stem) {
  for (const auto* ending : {".md", ".cpp"})
    arguments.run.bug_files.push_back(fs::path(arguments.folder) / (stem + ending));
}

// Makes the folder before the search starts, so that a bad folder does not waste the search.
void prepare_folder(const fs::path& folder, const char* flag) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw util::InputError("cannot write to {} '{}': {}.", flag, folder.string(), error.message());
  require_writable(folder / "bug.md", flag);
}

// A file that cannot be written is printed, so that the search is not lost.
template <class Files>
void write_with_files(const Output& output, const std::string& text, const std::string& json,
                      const fs::path& folder, const Files& files) {
  try {
    for (const auto& [name, contents] : files) system::write_file(folder / name, contents);
  } catch (const std::system_error&) {
    for (const auto& [name, contents] : files) std::cerr << util::printable(contents) << '\n';
    output.write(text, json);
    throw;
  }
  output.write(text, json);
}

}  // namespace

int bisect(SearchArguments arguments) {
  if (arguments.run.cases.empty() && arguments.run.workloads.empty() &&
      arguments.run.command.run.empty())
    throw util::InputError(
        "name what to follow, with --case LINE, --workload NAME|FILE or -- COMMAND.");
  for (std::size_t number = 1;
       !arguments.folder.empty() && number <= runners::Search::most_bug_reports; ++number)
    expect_bug_files(arguments, fmt::format("bug-{}", number));
  auto search = search_of(arguments, 2);
  search.reports_bugs = !arguments.folder.empty();
  const Output output(arguments.run.json);
  if (search.reports_bugs) prepare_folder(arguments.folder, "--bug-reports");
  auto found = with_progress(runners::bisect, search);
  if (arguments.run.for_public) found = core::public_part(std::move(found));
  for (auto& change : found.changes) {
    if (!change.bug_report.empty())
      change.bug_report = fs::path(arguments.folder) / change.bug_report;
  }
  write_with_files(output, dashboards::terminal_text(found, output.has_colour()),
                   core::to_json(found), arguments.folder, dashboards::bug_files(found));
  return exit_code(found.verdict);
}

int recommend(const SearchArguments& arguments) {
  auto search = search_of(arguments, 2);
  for (const auto& line : arguments.required) search.required.push_back(cases::parse_case(line));
  warn_of_ignored(arguments.required);
  const Output output(arguments.run.json);
  const auto found = with_progress(runners::recommend, search);
  output.write(dashboards::terminal_text(found, output.has_colour()), core::to_json(found));
  return exit_code(found.verdict);
}

int shrink(SearchArguments arguments) {
  expect_bug_files(arguments, "bug");
  const auto search = search_of(arguments, 1);
  if (search.specs.size() > 2 || search.comparison.cases.size() != 1)
    throw util::InputError("write: upgate shrink [GOOD] BAD --case LINE, with one case.");
  const Output output(arguments.run.json);
  prepare_folder(arguments.folder, "--output");
  const auto bug = with_progress([&](const auto& cache, auto& progress) {
    const auto revisions = runners::locate(search.specs, search.comparison, cache, progress);
    auto comparison = search.comparison;
    if (revisions.size() == 1) comparison.budget.reset();
    return runners::report_bug(comparison, {revisions.front(), revisions.back()}, cache, progress);
  });
  if (!bug) {
    output.write(
        util::printable(fmt::format(
            "Nothing to report: {} has no steady failure or new slowdown at this case.\n"
            "Name the good version first, and the --threads and --isa that it failed with.\n",
            search.specs.back().text())),
        "{\n  \"format\": 1,\n  \"shrunk\": null\n}\n");
    return exit_code(core::Verdict::undecided);
  }
  auto text = dashboards::summary_text(*bug);
  const auto files = dashboards::bug_files(*bug, "bug");
  for (const auto& [name, contents] : files)
    text +=
        "Wrote " + util::printable((fs::path(arguments.folder) / name).lexically_normal()) + "\n";
  write_with_files(output, text, core::to_json(*bug), arguments.folder, files);
  return 0;
}

}  // namespace upgate::cli
