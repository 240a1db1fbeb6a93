// The pull requests that moved a pin, and each one across its pushes.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "dashboards/wording/headline.hpp"
#include "server/bot/pull_state.hpp"
#include "server/pages/page.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

View open_jobs_view(const Call& call, const Validation& validation) {
  auto open = View::array();
  for (const auto& job : jobs_of(call.context.database, validation)) {
    if (auto progress = progress_view(job, call.context.queue); !progress.is_null())
      open.push_back({{"name", job.target}, {"progress", progress}});
  }
  return open;
}

// Uses the status that GitHub shows, so that no report has to be read.
View pull_entry(const Call& call, const db::Validation& stored) {
  const auto& [repository, number] = stored.pull;
  auto state = parse_pull_state(
      db::find_pull(call.context.database, stored.pull).value_or(db::Pull{}).state);
  const auto& status = state.shown.statuses["upgate"];
  const auto badge = status.state == "pending"   ? dashboards::badge_of(std::nullopt)
                     : status.state == "success" ? dashboards::badge_of(core::Verdict::pass)
                     : status.state == "failure" ? dashboards::badge_of(core::Verdict::fail)
                     : status.state == "error"   ? dashboards::badge_of(core::Verdict::undecided)
                                                 : dashboards::Badge{"No upgrade"};
  return {{"state", badge.view()},
          {"name", state.title.empty() ? "No title" : state.title},
          {"link", links_of(call).to(fmt::format("pulls/{}/{}", repository, number))},
          {"result", status.text},
          {"jobs", open_jobs_view(call, parse_validation(stored.details))},
          {"origin", fmt::format("{}#{}{}", repository, number, state.is_open ? "" : ", closed")},
          {"when", when_text(stored.created)}};
}

Response show_pulls(const Call& call) {
  constexpr int most_pulls = 50;
  auto view = pull_entries(call, before_in(call.request), most_pulls);
  add_pager(view, call);
  view.update({{"title", "Pull requests"},
               {"is_live", true},
               {"advice",
                "A pull request appears here once it moves a oneDNN pin, in a repository "
                "that the server’s [github] table names."}});
  return page_response(call, "list", std::move(view));
}

View push_view(const Call& call, const db::Validation& stored, const PullState& state) {
  constexpr std::size_t most_worst_cases = 3;
  const auto validation = parse_validation(stored.details);
  const auto review = review_of(call.context.database, validation, state.waivers_for(stored));
  auto links = links_of(call);
  links.base = "reports/" + stored.report_key;
  auto view = dashboards::heading_view(review, links);
  view.update({{"commit", util::short_commit(stored.head)},
               {"when", when_text(stored.created)},
               {"link", links.summary()},
               {"headline", dashboards::headline(review)},
               {"jobs", open_jobs_view(call, validation)},
               {"speeds", dashboards::speeds_view(review, links, most_worst_cases)}});
  return view;
}

Response show_pull(const Call& call) {
  // Few, since the reports of each push are read.
  constexpr int most_pushes = 10;
  auto& database = call.context.database;
  const db::PullId id{util::lower(call.parts[0] + "/" + call.parts[1]),
                      util::parse_number<std::int64_t>(call.parts[2]).value_or(0)};
  const auto pull = db::find_pull(database, id);
  if (!pull || !pull->validation) throw HttpError(404, "upgate has not seen that pull request.");
  const auto state = parse_pull_state(pull->state);
  auto pushes = db::validations_of(database, id, before_in(call.request), most_pushes + 1);
  auto view = page_of(pushes, most_pushes, &db::Validation::id);
  add_pager(view, call);
  const auto name = fmt::format("{}#{}", id.repository, id.number);
  view.update({{"title", name},
               {"name", name},
               {"pull_title", state.title.empty() ? name : state.title},
               {"author", state.author},
               {"standing", state.is_open ? "open" : "closed"},
               {"all", links_of(call).to("pulls")}});
  for (const auto& push : pushes) {
    auto& added = view["pushes"].emplace_back(push_view(call, push, state));
    added["is_current"] = push.id == pull->validation->id;
    if (!added["jobs"].empty()) view["is_live"] = true;
  }
  return page_response(call, "pull", std::move(view));
}

}  // namespace

View pull_entries(const Call& call, db::Id before, int limit) {
  auto upgrades = db::last_upgrades(call.context.database, before, limit + 1);
  auto list = page_of(upgrades, limit, &db::Validation::id);
  list.update({{"rows", View::array()}, {"has_rows", !upgrades.empty()}});
  for (const auto& stored : upgrades) list["rows"].push_back(pull_entry(call, stored));
  return list;
}

std::vector<Route> pull_pages() {
  return {{"GET", "/pulls", Scope::read, show_pulls},
          {"GET", "/pulls/{owner}/{name}/{number}", Scope::read, show_pull}};
}

}  // namespace upgate::server
