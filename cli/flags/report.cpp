// The flags of show, explain and accept.
#include "cli/flags/common.hpp"
#include "cli/kept_reports.hpp"

namespace upgate::cli {
namespace {

void add_show(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<ReportArguments>(
      upgate, "show", "Judge a report again and show it, with no rerun", show_report, chosen);
  auto* file = app.add_option("FILE", arguments.file,
                              "What --json wrote; default: the last report of this folder");
  add_value(app, "--back", "N", arguments.back, "Take the Nth report before the last")
      ->check(between(0, most_kept_reports - 1))
      ->excludes(file);
  add_value(app, "--config", "FILE", arguments.config,
            "The policy; default: the one that the last report had, or upgate.toml for a FILE");
  add_full(app, arguments.is_full);
  add_json(app, arguments.json);
  add_markdown(app, arguments.markdown);
  auto* html = add_html(app, arguments.html);
  app.add_flag("--show-private", arguments.shows_private,
               "Show private workloads in full in the HTML too")
      ->needs(html);
  app.footer("What is shown becomes the last report. The exit codes are those of compare.");
}

void add_explain(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<ReportArguments>(
      upgate, "explain", "Show a finding of the last report, with its reproducers", explain,
      chosen);
  app.add_option("FINDING", arguments.findings, "A number, a range such as 3-7, or an id")
      ->required();
}

void add_accept(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<ReportArguments>(
      upgate, "accept", "Let findings of the last report through, in upgate.toml", accept, chosen);
  app.add_option("FINDING", arguments.findings,
                 "A number, a range such as 3-7, an id, or 'elsewhere' for all that blocks and "
                 "reaches none of your workloads")
      ->required();
  add_value(app, "--reason", "TEXT", arguments.reason, "Why, for the reviewer")->required();
  add_value(app, "--config", "FILE", arguments.config,
            "The file to add to; default: the one that the last report had");
}

}  // namespace

void add_report_commands(CLI::App& upgate, Chosen& chosen) {
  for (const auto add : {add_show, add_explain, add_accept}) add(upgate, chosen);
}

}  // namespace upgate::cli
