// The page of a bisection or a recommendation, and the button that starts a bisection.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "db/comparisons.hpp"
#include "server/jobs/searches.hpp"
#include "server/pages/reproducers.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

View request_view(const core::Submission& submission) {
  auto facts = View::array();
  const auto add = [&](const char* name, const Strings& values) {
    if (!values.empty()) facts.push_back({{"name", name}, {"values", values}});
  };
  const bool has_defaults = submission.workloads.empty() && submission.cases.empty();
  add("Versions", {util::join(submission.versions, ", ")});
  add("Workloads", has_defaults ? Strings{"the default workloads"} : submission.workloads);
  add("Cases", submission.cases);
  add("Required fixes", submission.required);
  add("CMake options", submission.cmake_options);
  const auto timing = !submission.is_timed ? "not timed"
                      : submission.budget
                          ? "timed for up to " + dashboards::span_text(*submission.budget)
                          : "timed";
  add("Settings", {util::join_filled({util::join(submission.targets, ", "),
                                      dashboards::setting_text(submission.isa, submission.threads),
                                      timing, submission.stops_at_releases ? "releases only" : ""},
                                     " · ")});
  return facts;
}

core::Inquiry inquiry_with_downloads(const Call& call, db::Id search, bool with_private) {
  auto inquiry = inquiry_of(call.context.database, search, with_private);
  if (!inquiry.bisection) return inquiry;
  for (auto& change : inquiry.bisection->changes) {
    auto& finding = change.finding;
    if (const auto upload = db::find_upload(call.context.database, finding.workload))
      finding.reproducer = with_download(call, finding.reproducer, upload->id,
                                         "api/v1/workloads/" + upload->id, upload->is_private);
  }
  return inquiry;
}

Response show_search_page(const Call& call) {
  auto& database = call.context.database;
  const auto search = search_at(call, call.id());
  const auto& job = search.current_job();
  auto links = links_of(call);
  links.with_private = wants_private(call);
  const auto files = fmt::format("jobs/{}/files/", job.id);
  const bool may_read = call.caller.may(Scope::read);
  auto view = dashboards::search_view(
      inquiry_with_downloads(call, search.id, links.with_private),
      [&](const std::string& name) { return may_read ? links.to(files + name) : ""; });
  view.update({{"title", title_of(search)},
               {"verdict", badge_of(search).view()},
               {"is_live", search.is_open()},
               {"progress", progress_view(job, call.context.queue)},
               {"asked", request_view(core::parse_stored(db::submission_of(database, search.id)))},
               {"edit", edit_link(call, search)},
               {"all_runs", runs_view(search, links)},
               {"crumbs", origin_crumbs(fmt::format("Search {}", search.id), search, job, links)}});
  if (job.is_private) view["privacy"] = privacy_switch(call, links.with_private);
  if (call.caller.may(Scope::submit)) view["action"] = action_view(search, links);
  for (const auto& file : shown_files(database, job.id, links.with_private)) {
    if (may_read)
      view["files"]["list"].push_back(link_view(file.name, links.to(files + file.name)));
  }
  return page_response(call, "search", std::move(view));
}

// A second click starts nothing more, unless there is a newer report.
Response bisect_from_page(const Call& call) {
  std::string reports;
  for (const auto& job : comparison_at(call, call.id()).jobs)
    reports += job.state == db::state::done ? fmt::format("{} ", job.id) : "";
  const auto finding = call.form.text("finding");
  const auto target = finding.empty() ? "" : call.form.text("job");
  const auto search = bisect_comparison(call, target, util::words(finding),
                                        util::sha256(reports + finding + target));
  return redirect(call, fmt::format("searches/{}", search));
}

}  // namespace

std::vector<Route> search_pages() {
  return {{"GET", "/searches/{id}", Scope::read, show_search_page},
          submit_route("/comparisons/{id}/bisect", bisect_from_page)};
}

}  // namespace upgate::server
