// What CI bots call: submitting, following and reading comparisons and searches.
#include <nlohmann/json.hpp>

#include "core/protocol/request_body.hpp"
#include "db/comparisons.hpp"
#include "server/actions.hpp"
#include "server/api/json.hpp"
#include "server/jobs/searches.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

// How long the response may wait for the comparison to end.
std::chrono::seconds max_wait_for(const Call& call, const db::Comparison& comparison) {
  constexpr int longest_wait = 3600;
  const auto seconds = call.request.number("wait", 0, 0, longest_wait);
  return std::chrono::seconds(comparison.is_open() ? seconds : 0);
}

Response accepted(const Call& call, db::Id id) {
  const auto found = db::find_comparison(call.context.database, id).value_or(db::Comparison{});
  auto response = json_response(status_json(found, call.context.queue, false), 202);
  response.headers["Location"] = "/api/v1/" + path_of(found);
  return response;
}

Response accept_with_key(const Call& call, const std::function<db::Id(const std::string&)>& start) {
  try {
    return accepted(call, start(call.request.header("idempotency-key")));
  } catch (const db::Conflict& conflict) {
    throw HttpError(422, conflict.what()).about("Idempotency-Key");
  }
}

Response list_response(const Call& call, db::Filter filter) {
  const auto* name = filter.is_search ? "searches" : "comparisons";
  const auto limit = call.request.number("limit", 50, 1, 200);
  filter.before = before_in(call.request);
  filter.limit = static_cast<int>(limit) + 1;
  auto found = db::list_comparisons(call.context.database, filter);
  Json page{{name, Json::array()}, {"next", nullptr}};
  if (std::ssize(found) > limit) {
    found.pop_back();
    page["next"] = std::to_string(found.back().id);
  }
  for (const auto& each : found) page[name].push_back(status_json(each, call.context.queue, false));
  return json_response(page);
}

// `find` is comparison_at or search_at.
template <auto find>
Response cancel_from_api(const Call& call) {
  call.context.queue.cancel(find(call, call.id()).id);
  return accepted(call, call.id());
}

Response submit_comparison(const Call& call) {
  return accept_with_key(call, [&](const std::string& key) {
    return submit(call, core::parse_submission(call.request.body), key);
  });
}

std::string choice_in(const Request& request, const std::string& name, const std::string& valid) {
  auto value = util::lower(request.parameter(name));
  if (value.empty() || util::has(util::words(valid), value)) return value;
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

template <core::Task task>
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

std::vector<Route> comparison_routes() {
  const std::string all = "/api/v1/comparisons";
  const auto one = all + "/{id}";
  const std::string search = "/api/v1/searches/{id}";
  return {{"GET", one + "/status", Scope::read, show_status, {"wait", "private"}, 0, Lane::at_once},
          submit_route(all, submit_comparison, largest_submission),
          {"GET", all, Scope::read, list_comparisons,
           util::words("state verdict baseline candidate target limit before")},
          {"GET", one, Scope::read, show_comparison, {"wait", "private"}},
          submit_route(one + "/cancel", cancel_from_api<comparison_at>),
          submit_route(one + "/rerun", rerun_comparison),
          {"GET", "/api/v1/jobs/{id}", Scope::read, show_job, {"private"}},
          {"GET", "/api/v1/jobs/{id}/files/{name}", Scope::read, show_file, {"private"}},
          submit_route("/api/v1/bisections", submit_search<core::Task::bisect>, largest_submission),
          submit_route("/api/v1/recommendations", submit_search<core::Task::recommend>,
                       largest_submission),
          submit_route(one + "/bisect", bisect_findings),
          {"GET", "/api/v1/searches", Scope::read, list_searches, {"limit", "before"}},
          {"GET", search, Scope::read, show_search, {"wait", "private"}},
          submit_route(search + "/cancel", cancel_from_api<search_at>),
          submit_route(search + "/rerun", rerun_search)};
}

}  // namespace upgate::server
