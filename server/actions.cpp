#include "server/actions.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/protocol/request_body.hpp"
#include "db/comparisons.hpp"
#include "server/jobs/admission.hpp"
#include "server/jobs/upload_import.hpp"
#include "util/digest.hpp"
#include "util/gzip.hpp"
#include "util/text.hpp"
#include "workloads/saved.hpp"

namespace upgate::server {
namespace job_files = core::job_files;

db::Comparison comparison_at(const Call& call, db::Id id) {
  auto found = db::find_comparison(call.context.database, id);
  if (found && !found->is_search()) return std::move(*found);
  throw HttpError(404, "there is no comparison {}{}.", id, found ? "; that is a search" : "");
}

db::Comparison search_at(const Call& call, db::Id id) {
  auto found = db::find_comparison(call.context.database, id);
  if (found && found->is_search()) return std::move(*found);
  throw HttpError(404, "there is no search {}{}.", id, found ? "; that is a comparison" : "");
}

std::string path_of(const db::Comparison& comparison) {
  return fmt::format("{}/{}", comparison.is_search() ? "searches" : "comparisons", comparison.id);
}

db::Job job_at(const Call& call) {
  if (auto found = db::find_job(call.context.database, call.id())) return std::move(*found);
  throw HttpError(404, "there is no job {}.", call.id());
}

db::Id before_in(const Request& request) {
  constexpr auto last_id = std::numeric_limits<db::Id>::max();
  return request.number("before", last_id, 1, last_id);
}

bool wants_private(const Call& call) {
  if (!call.request.flag("private")) return false;
  call.caller.require(Scope::see_private);
  return true;
}

std::string report_of(db::Database& database, const db::Job& job, bool with_private) {
  auto gzip =
      with_private ? db::gzip_of(database, job.id, job_files::private_report) : std::nullopt;
  if (!gzip) gzip = db::gzip_of(database, job.id, job_files::report);
  if (!gzip) throw util::Error("job {} is done and has no report", job.id);
  return util::gunzip(*gzip);
}

std::vector<db::File> shown_files(db::Database& database, db::Id job, bool with_private) {
  // The files are read first, since a private file makes the job private as it arrives.
  auto files = db::files_of(database, job);
  const auto owner = db::find_job(database, job).value_or(db::Job{});
  std::erase_if(files, [&](const db::File& file) {
    // A report counts only once its job is done.
    if (file.is_report && owner.state != db::state::done) return true;
    return owner.is_private && !with_private && file.name != job_files::report &&
           file.name != job_files::text;
  });
  return files;
}

Response show_file(const Call& call) {
  // Even where pages are public, a log needs the scope `read`.
  call.caller.require(Scope::read);
  auto& database = call.context.database;
  const auto& name = call.parts[1];
  const bool with_private = wants_private(call);
  const auto id = job_at(call).id;
  const auto files = shown_files(database, id, with_private);
  const auto* file = util::find(files, name, &db::File::name);
  const auto gzip = file != nullptr ? db::gzip_of(database, id, name) : std::nullopt;
  if (!gzip)
    throw HttpError(404,
                    "job {} shows no such file. Traces and logs are kept for {} "
                    "days, and those of private workloads need ?private=true.",
                    id, call.context.file.config.service.keep_traces_days);
  return {200, util::gunzip(*gzip),
          name.ends_with(".json") && file->is_report ? "application/json"
                                                     : "text/plain; charset=utf-8"};
}

db::Id submit(const Call& call, core::Submission submission, const std::string& key) {
  constexpr std::size_t longest_key = 255;
  const auto& config = call.context.file.config;
  auto& database = call.context.database;
  if (key.size() > longest_key)
    throw core::FieldError("Idempotency-Key", fmt::format("it has over {} bytes.", longest_key));
  submission = admit(std::move(submission), config, database);
  // The nightly's repository is stored in a column, since a runner does not need it.
  const auto nightly = std::exchange(submission.nightly, {});
  return db::submit(database,
                    {submission.specs.baseline, submission.specs.candidate, call.caller.name, key,
                     core::to_json(submission), jobs_for(submission, config, database), nightly,
                     name_of(submission.task)});
}

void rerun(const Call& call, const db::Comparison& comparison, Strings targets) {
  const auto& config = call.context.file.config;
  auto& database = call.context.database;
  auto jobs = comparison.jobs;
  auto submission = core::parse_stored(db::submission_of(database, comparison.id));
  for (auto& name : targets) {
    name = util::normal(name);
    if (!util::has(submission.targets, name))
      throw core::FieldError("jobs", fmt::format("it has no job '{}'. Its jobs: {}.", name,
                                                 util::join(submission.targets, ", ")));
  }
  if (!targets.empty()) submission.targets = targets;
  std::erase_if(jobs, [&](const db::Job& job) {
    return !job.is_current || !util::has(submission.targets, job.target);
  });
  // Admitted again, since the operator's lists may have changed. Pull requests and nightlies, which
  // have an attachment, follow their own rules.
  if (submission.attachment.empty())
    jobs = jobs_for(admit(submission, config, database), config, database);
  db::rerun(database, comparison.id, jobs, call.caller.name);
}

bool is_upload_name(const std::string& name) {
  return util::is_word(name, "_-.") && util::is_word(name.substr(0, 1), "") && name.size() <= 64;
}

namespace {

// Returns the upload's id, which is also the file's name in reproducers.
std::string store_upload(db::Database& database, const core::Workload& workload,
                         const std::string& name) {
  const auto saved = workloads::saved_text(workload);
  auto id = fmt::format("{}-{}.json", name, util::short_digest(saved));
  db::put_upload(database, {id, workload.facts.is_private, saved});
  return id;
}

}  // namespace

core::Workload upload(const Context& context, const std::string& bytes, const std::string& name,
                      const std::string& dims, bool is_private) {
  auto workload = import_workload(bytes, dims, context.data, context.data / "import");
  workload.facts.is_private = workload.facts.is_private || is_private;
  workload.id = store_upload(context.database, workload, name);
  return workload;
}

std::string make_upload_private(db::Database& database, const std::string& id) {
  const auto stored = db::find_upload(database, id);
  if (!stored || stored->is_private) return id;
  auto workload = workloads::read_saved(stored->saved, id);
  workload.facts.is_private = true;
  auto private_id = store_upload(database, workload, id.substr(0, id.rfind('-')));
  if (!db::is_upload_used(database, id)) db::delete_upload(database, id);
  return private_id;
}

void delete_upload(const Call& call) {
  if (!db::delete_upload(call.context.database, call.parts[0]))
    throw HttpError(404, "no upload has this id.");
}

}  // namespace upgate::server
