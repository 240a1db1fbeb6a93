#pragma once
#include <nlohmann/json.hpp>

#include "dashboards/html/labels.hpp"
#include "dashboards/html/links.hpp"
#include "server/http/router.hpp"

// What all of the dashboard's pages share.
namespace upgate::server {

using dashboards::View;

// One file has each of these.
[[nodiscard]] std::vector<Route> form_pages();
[[nodiscard]] std::vector<Route> history_pages();
[[nodiscard]] std::vector<Route> list_pages();
[[nodiscard]] std::vector<Route> pull_pages();
[[nodiscard]] std::vector<Route> review_pages();
[[nodiscard]] std::vector<Route> search_pages();
[[nodiscard]] std::vector<Route> session_pages();
[[nodiscard]] std::vector<Route> upload_pages();

// Whether the caller may read the pages.
[[nodiscard]] bool may_browse(const Context& context, const Caller& caller);

// From the page that was asked for. They lead to nothing private.
[[nodiscard]] dashboards::Links links_of(const Call& call);

// The template in the site's frame. The view needs a "title".
[[nodiscard]] Response page_response(const Call& call, const std::string& name, View view,
                                     int status = 200);
// To a path from the home page.
[[nodiscard]] Response redirect(const Call& call, const std::string& path);
// For one who is not signed in, it is the way to do so.
[[nodiscard]] Response problem_page(const Call& call, const HttpError& problem);

// The link that shows or hides private workloads on this page; null for one who may not see them.
[[nodiscard]] View privacy_switch(const Call& call, bool with_private);

// "27 Dec 2026, 13:20 UTC".
[[nodiscard]] std::string when_text(db::Time time);
// Of a comparison or a job.
[[nodiscard]] dashboards::Badge state_badge(const std::string& state, const std::string& verdict);
// These three are of a comparison or a search.
[[nodiscard]] dashboards::Badge badge_of(const db::Comparison& comparison);
[[nodiscard]] std::string title_of(const db::Comparison& comparison);
[[nodiscard]] std::string path_of(const db::Comparison& comparison);
// A text that may be a link.
[[nodiscard]] View link_view(const std::string& text, const std::string& link = {});
// For progress.html; null unless the job is open.
[[nodiscard]] View progress_view(const db::Job& job, Queue& queue);
// The path of the pull request that started it; empty if none did.
[[nodiscard]] std::string pull_path(const db::Comparison& comparison);

// For entries.html: the pull requests that moved a pin, from before that validation. "last" is that
// of the last row, if there are more.
[[nodiscard]] View pull_entries(const Call& call, db::Id before, int limit);
// Takes up to one row more than `limit`, which tells whether there are older ones. If so, it drops
// that row, and the view has the last one's place as "last".
template <class Row>
[[nodiscard]] View page_of(std::vector<Row>& rows, int limit, db::Id Row::* place) {
  if (std::ssize(rows) <= limit) return View::object();
  rows.pop_back();
  return {{"last", std::to_string(rows.back().*place)}};
}
// Adds the links of pager.html to a list that has "last".
void add_pager(View& list, const Call& call, dashboards::Parameters parameters = {});

}  // namespace upgate::server
