// Bisections and recommendations over the API.
#include <nlohmann/json.hpp>

#include "core/protocol/request_body.hpp"
#include "db/comparisons.hpp"
#include "server/actions.hpp"
#include "server/api/json.hpp"
#include "server/jobs/searches.hpp"

namespace upgate::server {
namespace {
using core::Task;

template <Task task>
Response submit_search(const Call& call) {
  return accept_with_key(call, [&](const std::string& key) {
    return submit(call, core::parse_search(call.request.body, task), key);
  });
}

Response bisect_findings(const Call& call) {
  const core::RequestBody fields(call.request.body, {"target", "findings"});
  return accept_with_key(call, [&](const std::string& key) {
    return bisect_comparison(call, fields.text("target"), fields.texts("findings", 32), key);
  });
}

Response list_searches(const Call& call) { return list_response(call, {.is_search = true}); }

Response show_search(const Call& call) {
  auto& database = call.context.database;
  const bool with_private = wants_private(call);
  const auto search = search_at(call, call.id());
  const auto& job = search.current_job();
  auto json = status_json(search, call.context.queue, with_private);
  json["submission"] = Json::parse(db::submission_of(database, search.id));
  json["result"] =
      job.state == db::state::done ? Json::parse(report_of(database, job, with_private)) : Json();
  auto response = json_response(json);
  response.max_wait = max_wait_for(call, search);
  return response;
}

Response rerun_search(const Call& call) {
  rerun(call, search_at(call, call.id()), {});
  return accepted(call, call.id());
}

}  // namespace

std::vector<Route> search_routes() {
  const std::string one = "/api/v1/searches/{id}";
  return {
      submit_route("/api/v1/bisections", submit_search<Task::bisect>, largest_submission),
      submit_route("/api/v1/recommendations", submit_search<Task::recommend>, largest_submission),
      submit_route("/api/v1/comparisons/{id}/bisect", bisect_findings),
      {"GET", "/api/v1/searches", Scope::read, list_searches, {"limit", "before"}},
      {"GET", one, Scope::read, show_search, {"wait", "private"}},
      submit_route(one + "/cancel", cancel_from_api<search_at>),
      submit_route(one + "/rerun", rerun_search)};
}

}  // namespace upgate::server
