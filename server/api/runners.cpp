// The routes that runners call, and the lists of runners and targets.

#include <nlohmann/json.hpp>

#include "core/protocol/request_body.hpp"
#include "core/report/report.hpp"
#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "server/api/json.hpp"
#include "server/http/router.hpp"
#include "util/gzip.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

const Response no_content{204};

db::Id own_job(const Call& call, db::Id id) {
  if (call.caller.only_job != 0 && call.caller.only_job != id)
    throw HttpError(403, "this token is for job {} alone.", call.caller.only_job);
  return id;
}

std::string lease_in(const Call& call) { return call.request.header("upgate-lease"); }

db::Job leased_job(const Call& call) {
  auto job = db::find_job(call.context.database, own_job(call, call.id()));
  if (!job) throw db::Conflict("there is no such job.");
  call.context.queue.note_contact(*job, lease_in(call));
  return std::move(*job);
}

Response take_job(const Call& call) {
  const auto& context = call.context;
  const auto runner = core::parse_runner(call.request.body);
  const auto wanted =
      own_job(call, call.request.number("job", 0, 1, std::numeric_limits<db::Id>::max()));
  const auto job = wanted == 0 ? context.queue.take(runner) : context.queue.take(runner, wanted);
  if (!job) return no_content;
  core::Assignment assignment{.job = std::to_string(job->id),
                              .lease = job->lease,
                              .target = job->target,
                              .submission = db::submission_of(context.database, job->comparison),
                              .config = context.file.text,
                              .config_file = context.file.path};
  const auto submission = core::parse_stored(assignment.submission);
  if (const auto& id = submission.attachment; !id.empty())
    assignment.uploads[id] = db::attachment_text(context.database, id);
  for (const auto& name : submission.workloads) {
    if (auto upload = db::find_upload(context.database, name))
      assignment.uploads[name] = std::move(upload->saved);
  }
  return {200, core::to_json(assignment)};
}

Response take_heartbeat(const Call& call) {
  constexpr std::size_t longest_activity = 200;
  const auto& request = call.request;
  Activity activity{request.parameter("activity").substr(0, longest_activity)};
  if (const auto percent = request.number("percent", -1, 0, 100); percent >= 0)
    activity.fraction = static_cast<double>(percent) / 100;
  call.context.queue.heartbeat(leased_job(call).id, lease_in(call),
                               core::parse_runner(request.body), activity);
  return no_content;
}

Response take_file(const Call& call) {
  const auto& name = call.parts[1];
  const auto& gzip = call.request.body;
  if (!util::is_word(name, "._-") || name.size() > 128 || name.starts_with('.'))
    throw core::FieldError("name", "expected up to 128 letters, digits, '.', '_' and '-'.");
  if (util::size_unpacked(gzip) > core::job_files::largest)
    throw HttpError(413, "a file unpacks to at most {} bytes.", core::job_files::largest);
  (void)util::gunzip(gzip);
  db::put_file(call.context.database, leased_job(call).id, lease_in(call), name, gzip);
  return no_content;
}

// Checks the whole text, and keeps only the few values that the server needs.
nlohmann::json summary_of(const std::string& report) {
  static const auto kept = util::words("verdict reason target workloads name speedup private");
  const auto keeps = [](int /*depth*/, auto event, const nlohmann::json& value) {
    return event != nlohmann::json::parse_event_t::key ||
           util::has(kept, value.get_ref<const std::string&>());
  };
  auto summary = nlohmann::json::parse(report, keeps, false);
  if (!report.starts_with('{') || util::contains(report, std::string_view("\0", 1)) ||
      !summary.is_object() || !summary["reason"].is_string() ||
      !util::has(names_of(core::Verdict{}), summary["verdict"]))
    throw HttpError(422, "the report is no JSON with a verdict and a reason.");
  return summary;
}

db::Speedups speedups_in(nlohmann::json& summary, const db::Job& job, const Metrics& metrics) {
  db::Speedups speedups;
  for (auto& workload : summary["workloads"]) {
    if (workload.is_object() && workload["name"].is_string() && workload["speedup"].is_number() &&
        workload["private"] == false && metrics.shows(workload["name"]))
      speedups.push_back({job.target, workload["name"], workload["speedup"]});
  }
  return speedups;
}

Response finish_job(const Call& call) {
  auto& database = call.context.database;
  const auto job = leased_job(call);
  const auto id = job.id;
  const auto lease = lease_in(call);
  if (lease.empty() || job.lease != lease) throw db::Conflict("the lease has ended.");
  const auto report = db::gzip_of(database, id, core::job_files::report);
  if (!report || !db::gzip_of(database, id, core::job_files::text))
    throw HttpError(422, "put report.json and report.txt first.");
  if (const auto whole = db::gzip_of(database, id, core::job_files::private_report))
    (void)summary_of(util::gunzip(*whole));
  auto summary = summary_of(util::gunzip(*report));
  if (summary["target"] != job.target)
    throw HttpError(422, "the report is not for the target {}.", job.target);
  if (call.context.queue.finish(id, lease, summary["verdict"],
                                summary["reason"].get<std::string>().substr(0, 2000)))
    db::put_speedups(database, speedups_in(summary, job, call.context.metrics));
  return no_content;
}

Response release_job(const Call& call) {
  call.context.queue.release(leased_job(call).id, lease_in(call),
                             core::parse_abandonment(call.request.body));
  return no_content;
}

Response list_runners(const Call& call) {
  const auto open = db::open_jobs(call.context.database);
  const auto json_of = [&](const SeenRunner& runner) { return runner_json(runner, open); };
  return json_response({{"runners", util::map(call.context.queue.runners(), json_of)}});
}

Response list_targets(const Call& call) {
  const auto& config = call.context.file.config;
  const auto listed = util::map(core::all_targets(config.targets), target_json);
  return json_response({{"targets", listed}, {"default", config.service.default_targets}});
}

}  // namespace

std::vector<Route> runner_routes() {
  constexpr std::size_t largest_call = 16U << 10U;
  constexpr auto largest_file = core::job_files::largest_packed;
  const std::string job = "/api/v1/jobs/{id}";
  const auto progress = util::words("activity percent");
  return {{"GET", "/api/v1/runners", Scope::read, list_runners},
          {"GET", "/api/v1/targets", Scope::read, list_targets},
          {"POST", "/api/v1/leases", Scope::runner, take_job, {"job"}, largest_call},
          {"POST", job + "/heartbeat", Scope::runner, take_heartbeat, progress, largest_call},
          {"PUT", job + "/files/{name}", Scope::runner, take_file, {}, largest_file, Lane::results},
          {"POST", job + "/finish", Scope::runner, finish_job, {}, largest_call, Lane::results},
          {"POST", job + "/release", Scope::runner, release_job, {}, largest_call}};
}

}  // namespace upgate::server
