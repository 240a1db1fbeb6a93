#pragma once
#include <nlohmann/json.hpp>

#include "dashboards/html/labels.hpp"
#include "dashboards/html/links.hpp"
#include "server/actions.hpp"

// What all of the dashboard's pages share.
namespace upgate::server {

using dashboards::View;

// Each of these is defined by one file in this folder.
[[nodiscard]] std::vector<Route> form_pages();
[[nodiscard]] std::vector<Route> history_pages();
[[nodiscard]] std::vector<Route> list_pages();
[[nodiscard]] std::vector<Route> pull_pages();
[[nodiscard]] std::vector<Route> review_pages();
[[nodiscard]] std::vector<Route> search_pages();
[[nodiscard]] std::vector<Route> session_pages();

// Whether the caller may read the pages.
[[nodiscard]] bool may_browse(const Context& context, const Caller& caller);

// Links relative to the requested page. They lead to nothing private.
[[nodiscard]] dashboards::Links links_of(const Call& call);

// Renders the template `name` inside the site's frame. The view needs a "title".
[[nodiscard]] Response page_response(const Call& call, const std::string& name, View view,
                                     int status = 200);
// `path` is relative to the home page.
[[nodiscard]] Response redirect(const Call& call, const std::string& path);
// A caller who is not signed in is redirected to the sign-in page.
[[nodiscard]] Response problem_page(const Call& call, const HttpError& problem);

// The link that shows or hides private workloads on this page; null if the caller may not see them.
[[nodiscard]] View privacy_switch(const Call& call, bool with_private);

// "27 Dec 2026, 13:20 UTC".
[[nodiscard]] std::string when_text(db::Time time);
// For the state of a comparison or a job.
[[nodiscard]] dashboards::Badge state_badge(const std::string& state, const std::string& verdict);
// These two take a comparison or a search.
[[nodiscard]] dashboards::Badge badge_of(const db::Comparison& comparison);
[[nodiscard]] std::string title_of(const db::Comparison& comparison);
// A text that may be a link.
[[nodiscard]] View link_view(const std::string& text, const std::string& link = {});
// The button that cancels or reruns a comparison or a search.
[[nodiscard]] View action_view(const db::Comparison& comparison, const dashboards::Links& links);
// The job that was asked for last. There must be one.
[[nodiscard]] const db::Job& newest_job(const std::vector<const db::Job*>& jobs);
[[nodiscard]] bool is_rerun(const db::Comparison& comparison, const db::Job& job);
// "by ci", or "rerun by ci".
[[nodiscard]] std::string starter_of(const db::Comparison& comparison, const db::Job& job);
// The title, and who started the job and when.
[[nodiscard]] View origin_crumbs(const std::string& title, const db::Comparison& comparison,
                                 const db::Job& job, const dashboards::Links& links);
// For runs.html: every job of a comparison or a search, newest first. Null if none was rerun.
[[nodiscard]] View runs_view(const db::Comparison& comparison, const dashboards::Links& links);
// The link to the form, filled in as the comparison or search was. Empty if the form cannot say it.
[[nodiscard]] std::string edit_link(const Call& call, const db::Comparison& comparison);
// What to do with a file that the form does not take.
[[nodiscard]] std::string too_large_text();
// The server's address, as a terminal needs it.
[[nodiscard]] std::string own_url(const Call& call);

// For progress.html; null unless the job is open.
[[nodiscard]] View progress_view(const db::Job& job, Queue& queue);
// The path of the pull request that started the comparison; empty if none did.
[[nodiscard]] std::string pull_path(const db::Comparison& comparison);

// For entries.html: the pull requests that moved a pin, in a validation with an id below `before`.
// If there are more, "last" is the last row's id.
[[nodiscard]] View pull_entries(const Call& call, db::Id before, int limit);
// `rows` may have one row more than `limit`, which shows that older rows exist. If so, the extra
// row is dropped, and the view's "last" is the id of the last row that remains.
template <class Row>
[[nodiscard]] View page_of(std::vector<Row>& rows, int limit, db::Id Row::* id) {
  if (std::ssize(rows) <= limit) return View::object();
  rows.pop_back();
  return {{"last", std::to_string(rows.back().*id)}};
}
// Adds the links of pager.html to a list that has "last".
void add_pager(View& list, const Call& call, dashboards::Parameters parameters = {});

}  // namespace upgate::server
