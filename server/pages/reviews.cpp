// The summary, the cases and the exports of a comparison, and of a pull request's push.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/search/bisection.hpp"
#include "core/report/privacy.hpp"
#include "dashboards/html/exports.hpp"
#include "dashboards/html/views.hpp"
#include "server/api/json.hpp"
#include "server/bot/pull_state.hpp"
#include "server/pages/reproducers.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

struct OpenReview {
  core::Review review;
  std::vector<db::Job> jobs;  // one for each outcome
  dashboards::Links links;
  View about;                              // for heading.html
  std::optional<dashboards::Badge> state;  // set if it says more than the verdict
  View runs;
};

// A finding is bisected through the comparison of its job.
void offer_bisections(const Call& call, OpenReview& opened) {
  if (!call.caller.may(Scope::submit)) return;
  std::map<std::string, std::string> actions;
  for (const auto& job : opened.jobs) {
    if (job.is_current)
      actions[std::to_string(job.id)] =
          opened.links.to(fmt::format("comparisons/{}/bisect", job.comparison));
  }
  opened.links.bisect = [actions](const core::Outcome& outcome, const core::Finding& finding) {
    return analysis::can_be_traced(finding) ? util::value_or(actions, outcome.run) : "";
  };
}

OpenReview open_jobs_of(const Call& call, const db::Comparison& comparison,
                        const std::vector<const db::Job*>& jobs, Extent extent) {
  OpenReview opened{.review = {.subjects = {{"", {comparison.baseline, comparison.candidate}}}},
                    .links = links_of(call)};
  opened.about["crumbs"] = origin_crumbs(fmt::format("Comparison {}", comparison.id), comparison,
                                         newest_job(jobs), opened.links);
  opened.links.with_private = wants_private(call);
  for (const auto* job : jobs) {
    opened.jobs.push_back(*job);
    load_outcome(opened.review.outcomes.emplace_back(job->target, job->target), *job,
                 call.context.database, extent, opened.links.with_private);
  }
  if (std::ranges::any_of(jobs, &db::Job::is_private))
    opened.about["privacy"] = privacy_switch(call, opened.links.with_private);
  opened.runs = runs_view(comparison, opened.links);
  analysis::judge(opened.review);
  return opened;
}

OpenReview open_comparison(const Call& call, Extent extent) {
  const auto comparison = comparison_at(call, call.id());
  auto opened = open_jobs_of(call, comparison, current_jobs(comparison), extent);
  auto& about = opened.about;
  opened.links.base = path_of(comparison);
  if (call.caller.may(Scope::submit)) about["action"] = action_view(comparison, links_of(call));
  about["edit"] = edit_link(call, comparison);
  const auto has_worse = [](const core::Outcome& outcome) {
    return outcome.report && std::ranges::any_of(outcome.report->findings, [](auto& finding) {
             return analysis::can_be_traced(finding) && finding.is_worse();
           });
  };
  if (call.caller.may(Scope::submit) && std::ranges::any_of(opened.review.outcomes, has_worse))
    about["bisect"] = opened.links.to(opened.links.base + "/bisect");
  if (comparison.state == db::state::queued || comparison.state == db::state::cancelled)
    opened.state = state_badge(comparison.state, comparison.verdict);
  return opened;
}

// One job of a comparison, which a rerun may have replaced.
OpenReview open_run(const Call& call, Extent extent) {
  const auto job = job_at(call);
  const auto comparison = comparison_at(call, job.comparison);
  auto opened = open_jobs_of(call, comparison, {&job}, extent);
  opened.links.base = fmt::format("runs/{}", job.id);
  const auto current = opened.links.to(path_of(comparison));
  opened.about["crumbs"][0]["link"] = current;
  if (!job.is_current)
    opened.about["superseded"] = link_view("Another run of this comparison counts now.", current);
  return opened;
}

// Whoever can read the pull request has the key, so this is always the public part.
OpenReview open_push(const Call& call, Extent extent) {
  auto& database = call.context.database;
  const auto [stored, pull] = validation_at(database, call.parts[0]);
  const auto validation = parse_validation(stored.details);
  OpenReview opened{review_of(database, validation, pull.waivers_for(stored), extent),
                    jobs_of(database, validation), links_of(call)};
  auto& links = opened.links;
  links.base = "reports/" + stored.report_key;
  const auto link_to = [&](const std::string& path) {
    return may_browse(call.context, call.caller) ? links.to(path) : "";
  };
  const auto& [repository, number] = stored.pull;
  auto& crumbs = opened.about["crumbs"] = {
      link_view(fmt::format("{}#{}: {}", repository, number, pull.title),
                link_to(fmt::format("pulls/{}/{}", repository, number))),
      link_view("commit " + util::short_commit(stored.head)), link_view(when_text(stored.created))};
  for (const auto id : std::set(validation.comparisons.begin(), validation.comparisons.end())) {
    if (id != 0)
      crumbs.push_back(
          link_view(fmt::format("comparison {}", id), link_to(fmt::format("comparisons/{}", id))));
  }
  const auto newest = db::find_pull(database, stored.pull).value_or(db::Pull{}).validation;
  if (newest && newest->id != stored.id)
    opened.about["superseded"] = link_view("The pull request has a newer report.",
                                           links.to("reports/" + newest->report_key));
  return opened;
}

OpenReview open_review(const Call& call, Extent extent = Extent::overview) {
  const auto& path = call.request.path;
  auto opened = path.starts_with("/reports/") ? open_push(call, extent)
                : path.starts_with("/runs/")  ? open_run(call, extent)
                                              : open_comparison(call, extent);
  for (auto& outcome : opened.review.outcomes) {
    if (!outcome.report) continue;
    if (!call.caller.may(Scope::read)) drop_traces(*outcome.report);
    add_downloads(call, opened.links, *outcome.report);
  }
  offer_bisections(call, opened);
  return opened;
}

Response review_page(const Call& call, const OpenReview& opened, View parts) {
  auto view = dashboards::heading_view(opened.review, opened.links);
  if (opened.state) view["verdict"] = opened.state->view();
  view["about"] = opened.about;
  if (!core::reported(opened.review.outcomes).empty())
    view["about"]["download"] = opened.links.to(opened.links.base + "/report.html");
  for (auto& [key, part] : parts.get_ref<View::object_t&>()) view[key] = std::move(part);
  return page_response(call, "review", std::move(view));
}

void add_files(View& summary, const Call& call, const OpenReview& opened) {
  for (const auto& job : opened.jobs) {
    View list;
    for (const auto& file : shown_files(call.context.database, job.id, opened.links.with_private)) {
      list.push_back(
          {{"name", file.name},
           {"job", job.target},
           {"link", opened.links.to(fmt::format("jobs/{}/files/{}", job.id, file.name))}});
      if (file.name.ends_with("-build.log") && job.verdict != "pass")
        summary["build_logs"].push_back(list.back());
    }
    if (!list.empty()) summary["tested"]["files"].push_back({{"job", job.target}, {"list", list}});
  }
}

Response show_summary(const Call& call) {
  const auto opened = open_review(call);
  auto summary = dashboards::summary_view(opened.review, opened.links);
  bool is_live = false;
  for (std::size_t index = 0; index < opened.jobs.size(); ++index) {
    const auto& job = opened.jobs[index];
    auto& row = summary["jobs"][index];
    row["progress"] = progress_view(job, call.context.queue);
    is_live = is_live || !row["progress"].is_null();
    if (job.id != 0 && job.state != db::state::done)
      row["state"] = state_badge(job.state, job.verdict).view();
  }
  summary["all_runs"] = opened.runs;
  if (call.caller.may(Scope::read)) add_files(summary, call, opened);
  return review_page(call, opened,
                     {{"summary", std::move(summary)}, {"is_summary", true}, {"is_live", is_live}});
}

Response show_cases(const Call& call) {
  const auto opened = open_review(call);
  auto open = View::array();
  for (const auto& job : opened.jobs) {
    if (auto progress = progress_view(job, call.context.queue); !progress.is_null())
      open.push_back({{"name", job.target}, {"progress", progress}});
  }
  return review_page(
      call, opened,
      {{"cases", dashboards::cases_view(opened.review, call.request.query, opened.links)},
       {"is_cases", true},
       {"is_live", !open.empty()},
       {"open_jobs", open}});
}

Response show_case(const Call& call) {
  const auto opened = open_review(call);
  const auto job = call.request.parameter("job");
  const auto id = call.request.parameter("id");
  for (auto& listed : dashboards::list_cases(opened.review)) {
    if (listed.result->id != id || (!job.empty() && listed.outcome->name != job)) continue;
    const auto& stored = opened.jobs.at(listed.outcome - opened.review.outcomes.data());
    auto whole = core::parse_case_result(
        report_of(call.context.database, stored, opened.links.with_private), id);
    const bool hides_traces = !call.caller.may(Scope::read);
    if (whole && hides_traces) drop_traces(*whole);
    if (whole) listed.result = &*whole;
    return review_page(call, opened,
                       {{"one_case", dashboards::case_view(listed, opened.links)},
                        {"hides_traces", hides_traces},
                        {"title", id}});
  }
  throw HttpError(
      404, "this report shows no such case. Its job may be running again, or the case is private.");
}

Response download(const std::string& name, std::string body, const std::string& type) {
  return {200,
          std::move(body),
          type + "; charset=utf-8",
          {{"Content-Disposition", "attachment; filename=" + name}}};
}

Response export_cases(const Call& call) {
  const auto opened = open_review(call);
  const auto cases =
      dashboards::choose_cases(dashboards::list_cases(opened.review), call.request.query);
  return call.request.path.ends_with(".csv")
             ? download("cases.csv", dashboards::cases_csv(cases), "text/csv")
             : download("cases.json", dashboards::cases_json(cases), "application/json");
}

Response export_workload(const Call& call) {
  return {200, workload_file(call, open_review(call).review, call.parts[1])};
}

Response export_report(const Call& call) {
  return download("upgate-report.html",
                  dashboards::html_file(open_review(call, Extent::whole).review), "text/html");
}

}  // namespace

std::vector<Route> review_pages() {
  std::vector<Route> pages{{"GET", "/jobs/{id}/files/{name}", Scope::read, show_file}};
  for (const auto& [base, scope] : {std::pair<std::string, Scope>{"/comparisons/{id}", Scope::read},
                                    {"/runs/{id}", Scope::read},
                                    {"/reports/{key}", Scope::none}}) {
    util::append(pages, {{"GET", base, scope, show_summary},
                         {"GET", base + "/cases", scope, show_cases},
                         {"GET", base + "/case", scope, show_case},
                         {"GET", base + "/cases.csv", scope, export_cases},
                         {"GET", base + "/cases.json", scope, export_cases},
                         {"GET", base + "/workloads/{name}", scope, export_workload},
                         {"GET", base + "/report.html", scope, export_report}});
  }
  return pages;
}

}  // namespace upgate::server
