// The page of a bisection or a recommendation, and the button that starts a bisection.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "db/comparisons.hpp"
#include "server/jobs/searches.hpp"
#include "server/pages/page.hpp"
#include "util/digest.hpp"

namespace upgate::server {
namespace {

Response show_search_page(const Call& call) {
  auto& database = call.context.database;
  const auto search = search_at(call, call.id());
  const auto& job = search.current_job();
  auto links = links_of(call);
  links.with_private = wants_private(call);
  const auto files = fmt::format("jobs/{}/files/", job.id);
  const bool may_read = call.caller.may(Scope::read);
  auto view = dashboards::search_view(
      inquiry_of(database, search.id, links.with_private),
      [&](const std::string& name) { return may_read ? links.to(files + name) : ""; });
  const auto pull = pull_path(search);
  view.update(
      {{"title", title_of(search)},
       {"verdict", badge_of(search).view()},
       {"is_live", search.is_open()},
       {"progress", progress_view(job, call.context.queue)},
       {"crumbs",
        {link_view(fmt::format("Search {}", search.id)),
         pull.empty() ? link_view("by " + search.caller) : link_view(search.caller, links.to(pull)),
         link_view("on " + job.target), link_view(when_text(search.created))}}});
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
  const auto search = bisect_comparison(call, "", {}, util::sha256(reports));
  return redirect(call, fmt::format("searches/{}", search));
}

}  // namespace

std::vector<Route> search_pages() {
  return {{"GET", "/searches/{id}", Scope::read, show_search_page},
          submit_route("/comparisons/{id}/bisect", bisect_from_page)};
}

}  // namespace upgate::server
