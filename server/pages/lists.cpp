// The home page, all comparisons and searches, the runners with their queue, and the uploads.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "db/comparisons.hpp"
#include "server/api/json.hpp"
#include "server/pages/page.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

View example_of(Strings words, const Call& call) {
  util::append(words, {"--server", own_url(call)});
  return dashboards::command_view("upgate", util::shell_line(words));
}

std::string workloads_text(const Call& call, const db::Comparison& comparison) {
  const auto submission =
      core::parse_stored(db::submission_of(call.context.database, comparison.id));
  auto names = submission.workloads;
  if (!submission.cases.empty())
    names.push_back(util::counted(submission.cases.size(), "named case"));
  return names.empty() ? "the default workloads" : util::join(names, ", ");
}

View comparison_entry(const Call& call, const db::Comparison& comparison) {
  const auto links = links_of(call);
  const auto pull = pull_path(comparison);
  const auto jobs = current_jobs(comparison);
  auto open = View::array();
  for (const auto* job : jobs) {
    if (job->is_open())
      open.push_back(
          {{"name", job->target}, {"progress", progress_view(*job, call.context.queue)}});
  }
  const auto current = current_jobs(comparison);
  const auto& newest = newest_job(current);
  return {{"state", badge_of(comparison).view()},
          {"serial", fmt::format("#{}", comparison.id)},
          {"workloads", workloads_text(call, comparison)},
          {"name", title_of(comparison)},
          {"link", links.to(path_of(comparison))},
          {"result", overall_reason(comparison, false)},
          {"jobs", open},
          {"origin", pull.empty() && is_rerun(comparison, newest) ? starter_of(comparison, newest)
                                                                  : comparison.caller},
          {"origin_link", pull.empty() ? "" : links.to(pull)},
          {"when", when_text(newest.created)}};
}

View comparison_entries(const Call& call, db::Filter filter) {
  const auto limit = filter.limit++;
  auto found = db::list_comparisons(call.context.database, filter);
  auto list = page_of(found, limit, &db::Comparison::id);
  list.update({{"rows", View::array()}, {"has_rows", !found.empty()}});
  for (const auto& comparison : found) list["rows"].push_back(comparison_entry(call, comparison));
  return list;
}

Response show_home(const Call& call) {
  constexpr int most_pulls = 8, most_comparisons = 15;
  const auto links = links_of(call);
  auto comparisons = comparison_entries(call, {.limit = most_comparisons});
  comparisons["all"] = links.to("comparisons");
  auto pulls = pull_entries(call, std::numeric_limits<db::Id>::max(), most_pulls);
  pulls["all"] = pulls.contains("last") ? links.to("pulls") : "";
  const bool has_pulls = !pulls["rows"].empty();
  return page_response(
      call, "home",
      {{"title", "Overview"},
       {"is_live", true},
       {"is_empty", comparisons["rows"].empty() && !has_pulls},
       {"example",
        example_of({"upgate", "submit", "debian:bookworm", "debian:trixie", "--wait"}, call)},
       {"pulls", has_pulls || call.context.file.config.github ? pulls : View()},
       {"comparisons", comparisons}});
}

Response show_comparisons(const Call& call) {
  constexpr int most_comparisons = 50;
  const auto verdict = call.request.parameter("verdict");
  auto view = comparison_entries(
      call, {.verdict = verdict, .before = before_in(call.request), .limit = most_comparisons});
  for (const std::string value : {"", "fail", "undecided", "pass"}) {
    view["tabs"].push_back({{"text", value.empty() ? "All" : dashboards::capitalised(value)},
                            {"link", links_of(call).to("comparisons", {{"verdict", value}})},
                            {"is_current", value == verdict}});
  }
  add_pager(view, call, {{"verdict", verdict}});
  view.update({{"title", "Comparisons"},
               {"has_tabs", true},
               {"is_live", true},
               {"advice", verdict.empty() ? "A comparison appears here as soon as it is submitted."
                                          : "No comparison has ended with this verdict."}});
  return page_response(call, "list", std::move(view));
}

db::Comparison owner_of(const Call& call, const db::Job& job) {
  return (job.is_search ? search_at : comparison_at)(call, job.comparison);
}

Response show_searches(const Call& call) {
  constexpr int most_searches = 50;
  auto view = comparison_entries(
      call, {.before = before_in(call.request), .limit = most_searches, .is_search = true});
  add_pager(view, call);
  const auto form_for = [&](const char* task) {
    return links_of(call).to("new", {{"task", task}});
  };
  view.update({{"title", "Searches"},
               {"is_live", true},
               {"bisect", form_for("bisect")},
               {"recommend", form_for("recommend")}});
  return page_response(call, "searches", std::move(view));
}

View runner_entry(const Call& call, const SeenRunner& runner, const std::vector<db::Job>& open) {
  const auto& facts = runner.facts;
  const Strings phrases{facts.architecture,
                        facts.cpu,
                        util::join(facts.isas, ", "),
                        facts.emulates ? "emulates AArch64" : "",
                        facts.is_sandboxed ? "" : "no sandbox",
                        facts.labels.empty() ? "" : "labels: " + util::join(facts.labels, ", ")};
  const auto* job = job_on(runner, open);
  const auto state = job != nullptr ? dashboards::Badge{"Busy", dashboards::Tone::busy}
                                    : dashboards::Badge{"Idle"};
  return {{"state", state.view()},
          {"name", facts.name},
          {"result", util::join_filled(phrases, " · ")},
          {"origin", job != nullptr ? fmt::format("{} {}", job->is_search ? "Search" : "Comparison",
                                                  job->comparison)
                                    : ""},
          {"origin_link", job != nullptr ? links_of(call).to(path_of(owner_of(call, *job))) : ""},
          {"when", "seen " + when_text(runner.seen)}};
}

Response show_runners(const Call& call) {
  constexpr std::size_t most_jobs = 100;
  const auto open = db::open_jobs(call.context.database);
  const auto runners = util::map(call.context.queue.runners(),
                                 [&](auto& runner) { return runner_entry(call, runner, open); });
  auto jobs = View::array();
  for (const auto& job : std::span(open).first(std::min(open.size(), most_jobs))) {
    auto comparison = owner_of(call, job);
    comparison.jobs = {job};
    comparison.state = job.state;
    jobs.push_back(comparison_entry(call, comparison));
    jobs.back()["result"] =
        job.cause.empty() ? "" : "It is tried again, since " + reason_of(job, false);
  }
  return page_response(
      call, "runners",
      {{"title", "Runners and queue"},
       {"is_live", true},
       {"example", example_of({"upgate", "runner"}, call)},
       {"runners", {{"rows", runners}, {"has_rows", !runners.empty()}}},
       {"queue",
        {{"rows", jobs},
         {"has_rows", !jobs.empty()},
         {"more", open.size() > most_jobs ? util::count_text(open.size() - most_jobs) : ""}}}});
}

Response show_uploads(const Call& call) {
  constexpr int most_uploads = 50;
  auto uploads = db::list_uploads(call.context.database, before_in(call.request), most_uploads + 1);
  auto view = page_of(uploads, most_uploads, &db::ListedUpload::row_id);
  view.update({{"title", "Uploads"}, {"has_rows", !uploads.empty()}, {"rows", View::array()}});
  for (const auto& upload : uploads) {
    view["rows"].push_back(
        {{"id", upload.id},
         {"state", dashboards::Badge{upload.is_private ? "Private" : "Public"}.view()},
         {"when", when_text(upload.created)},
         {"delete", links_of(call).to("uploads/" + upload.id + "/delete")}});
  }
  add_pager(view, call);
  return page_response(call, "uploads", std::move(view));
}

Response delete_from_page(const Call& call) {
  delete_upload(call);
  return redirect(call, "uploads");
}

}  // namespace

std::vector<Route> list_pages() {
  return {{"GET", "/", Scope::read, show_home},
          {"GET", "/comparisons", Scope::read, show_comparisons},
          {"GET", "/searches", Scope::read, show_searches},
          {"GET", "/runners", Scope::read, show_runners},
          {"GET", "/uploads", Scope::submit, show_uploads},
          submit_route("/uploads/{id}/delete", delete_from_page)};
}

}  // namespace upgate::server
