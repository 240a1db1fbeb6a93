#include "server/api/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "system/log.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

// An ordered object copies all that it holds whenever it grows.
Json roomy_object() {
  constexpr std::size_t fields = 16;
  auto json = Json::object();
  json.get_ref<Json::object_t&>().reserve(fields);
  return json;
}

Json time_json(db::Time time) {
  return time == db::Time{} ? Json() : Json(system::timestamp_text(time));
}

}  // namespace

std::string overall_reason(const db::Comparison& comparison, bool with_private) {
  Strings phrases;
  if (comparison.is_open()) return {};
  for (const auto* current : current_jobs(comparison)) {
    const auto& job = *current;
    if (job.state == db::state::cancelled) {
      phrases.push_back(job.target + " was cancelled");
    } else if (job.state == db::state::not_run) {
      phrases.push_back(job.target + " did not run");
    } else if (job.verdict == comparison.verdict) {
      phrases.push_back(job.target + ": " + reason_of(job, with_private));
    }
  }
  return util::join(phrases, ". ");
}

// A runner's error may quote the workload. The reasons from a report or from the queue never do.
std::string reason_of(const db::Job& job, bool with_private) {
  const bool may_quote =
      !job.is_reason_public && (job.cause == "input" || job.cause == "infrastructure");
  return job.is_private && may_quote && !with_private ? "the details are private" : job.reason;
}

std::vector<const db::Job*> current_jobs(const db::Comparison& comparison) {
  std::vector<const db::Job*> jobs;
  for (const auto& job : comparison.jobs) {
    const auto earlier = std::ranges::find(jobs, job.target, &db::Job::target);
    if (earlier == jobs.end()) {
      jobs.push_back(&job);
    } else if (job.is_current) {
      *earlier = &job;
    }
  }
  return jobs;
}

Json job_json(const db::Job& job, Queue& queue, bool with_private) {
  auto json = roomy_object();
  json["id"] = std::to_string(job.id);
  json["comparison"] = std::to_string(job.comparison);
  json["target"] = job.target;
  json["state"] = job.state;
  json["verdict"] = text_or_null(job.verdict);
  json["reason"] = text_or_null(reason_of(job, with_private));
  json["cause"] = text_or_null(job.cause);
  json["failures"] = job.failures;
  json["private"] = job.is_private;
  json["runner"] = text_or_null(job.runner);
  json["slurm_id"] = text_or_null(job.slurm_id);
  const auto [activity, fraction] = job.is_open() ? queue.activity_of(job) : Activity{};
  json["activity"] = text_or_null(activity);
  json["progress"] = fraction ? Json(*fraction) : Json();
  json["started"] = time_json(job.started);
  json["finished"] = time_json(job.finished);
  return json;
}

Json status_json(const db::Comparison& comparison, Queue& queue, bool with_private) {
  auto json = roomy_object();
  json["id"] = std::to_string(comparison.id);
  json["state"] = comparison.state;
  json["verdict"] = text_or_null(comparison.verdict);
  json["reason"] = text_or_null(overall_reason(comparison, with_private));
  json["baseline"] = comparison.baseline;
  json["candidate"] = comparison.candidate;
  json["submitter"] = comparison.caller;
  json["created"] = time_json(comparison.created);
  json["finished"] = time_json(comparison.finished);
  auto& jobs = json["jobs"] = Json::array();
  for (const auto* job : current_jobs(comparison))
    jobs.push_back(job_json(*job, queue, with_private));
  if (comparison.is_search()) json["task"] = comparison.task;
  return json;
}

Json runner_json(const SeenRunner& runner, const std::vector<db::Job>& open) {
  auto json = Json::parse(core::to_json(runner.facts));
  // The id would let a caller end that runner's leases.
  json.erase("id");
  const auto* job = job_on(runner, open);
  json["job"] = job != nullptr ? Json(std::to_string(job->id)) : Json();
  json["seen"] = time_json(runner.seen);
  return json;
}

Json target_json(const core::Target& target) {
  return {{"name", target.name},
          {"architecture", text_or_null(target.architecture)},
          {"cpu", text_or_null(target.cpu)},
          {"compiler", text_or_null(target.compiler)},
          {"build_only", target.build_only},
          {"needs_speed", target.needs_speed},
          {"labels", target.labels}};
}

}  // namespace upgate::server
