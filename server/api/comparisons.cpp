// What CI bots call: submitting, following and reading comparisons.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/protocol/request_body.hpp"
#include "db/comparisons.hpp"
#include "server/actions.hpp"
#include "server/api/json.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

Response submit_comparison(const Call& call) {
  return accept_with_key(call, [&](const std::string& key) {
    return submit(call, core::parse_submission(call.request.body), key);
  });
}

std::string choice_in(const Request& request, const std::string& name, const std::string& valid) {
  auto value = util::lower(request.parameter(name));
  if (value.empty() || std::ranges::count(util::words(valid), value) > 0) return value;
  throw core::FieldError(name, "expected one of: " + util::join(util::words(valid), ", ") + ".");
}

Response list_comparisons(const Call& call) {
  const auto& request = call.request;
  const auto spec_in = [&](const char* name) {
    const auto typed = request.parameter(name);
    return typed.empty() || util::contains(typed, ":") ? typed : "git:" + typed;
  };
  const db::Filter filter{.state = choice_in(request, "state", "queued running done cancelled"),
                          .verdict = choice_in(request, "verdict", "pass fail undecided"),
                          .baseline = spec_in("baseline"),
                          .candidate = spec_in("candidate"),
                          .target = util::normal(request.parameter("target"))};
  return list_response(call, filter);
}

Response show_status(const Call& call) {
  const auto comparison = comparison_at(call, call.id());
  auto response = json_response(status_json(comparison, call.context.queue, wants_private(call)));
  response.max_wait = max_wait_for(call, comparison);
  return response;
}

Response show_comparison(const Call& call) {
  auto& database = call.context.database;
  const bool with_private = wants_private(call);
  const auto comparison = comparison_at(call, call.id());
  const auto max_wait = max_wait_for(call, comparison);
  // The listener will poll again, and sends only the last response.
  if (max_wait.count() > 0 && !call.request.is_last_poll) return {.max_wait = max_wait};

  auto json = status_json(comparison, call.context.queue, with_private);
  json["submission"] = Json::parse(db::submission_of(database, comparison.id));
  auto& earlier = json["earlier_jobs"] = Json::array();
  for (const auto& job : comparison.jobs) {
    if (!job.is_current) earlier.push_back(job_json(job, call.context.queue, with_private));
  }
  // Reports were checked on arrival, so they are inserted as text, without parsing.
  auto response = json_response(json);
  auto& body = response.body;
  body.replace(body.rfind('}'), std::string::npos, R"(,"reports":[)");
  for (const auto* job : current_jobs(comparison)) {
    if (job->state != db::state::done) continue;
    const auto report = report_of(database, *job, with_private);
    body.reserve(body.size() + report.size() + sizeof ",]}\n");
    body.append(body.ends_with('[') ? "" : ",").append(report);
  }
  body += "]}\n";
  return response;
}

Response rerun_comparison(const Call& call) {
  const auto comparison = comparison_at(call, call.id());
  rerun(call, comparison, core::RequestBody(call.request.body, {"jobs"}).texts("jobs", 16));
  return accepted(call, comparison.id);
}

Response show_job(const Call& call) {
  const bool with_private = wants_private(call);
  const auto job = job_at(call);
  auto json = job_json(job, call.context.queue, with_private);
  auto& listed = json["files"] = Json::array();
  for (const auto& file : shown_files(call.context.database, job.id, with_private))
    listed.push_back({{"name", file.name}, {"bytes", file.size}});
  return json_response(json);
}

}  // namespace

std::vector<Route> comparison_routes() {
  const std::string all = "/api/v1/comparisons";
  const auto one = all + "/{id}";
  return {{"GET", one + "/status", Scope::read, show_status, {"wait", "private"}, 0, Lane::at_once},
          submit_route(all, submit_comparison, largest_submission),
          {"GET", all, Scope::read, list_comparisons,
           util::words("state verdict baseline candidate target limit before")},
          {"GET", one, Scope::read, show_comparison, {"wait", "private"}},
          submit_route(one + "/cancel", cancel_from_api<comparison_at>),
          submit_route(one + "/rerun", rerun_comparison),
          {"GET", "/api/v1/jobs/{id}", Scope::read, show_job, {"private"}},
          {"GET", "/api/v1/jobs/{id}/files/{name}", Scope::read, show_file, {"private"}}};
}

}  // namespace upgate::server
