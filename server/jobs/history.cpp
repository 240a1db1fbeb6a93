#include "db/history.hpp"
#include "core/protocol/job.hpp"
#include "core/report/json.hpp"
#include "db/files.hpp"
#include "server/jobs/upkeep.hpp"
#include "system/log.hpp"
#include "util/error.hpp"
#include "util/gzip.hpp"

namespace upgate::server {

bool extend_history(db::Database& database) {
  const auto job = db::next_for_history(database);
  if (!job) return false;
  core::Report report;
  std::string overview;
  try {
    report = core::parse_report(
        util::gunzip(db::gzip_of(database, job->id, core::job_files::report).value_or("")));
    overview = util::gzip(core::overview_json(report));
  } catch (const util::InputError& error) {
    system::log(system::Level::warning, "job left out of the history",
                {{"job", std::to_string(job->id)}, {"error", error.what()}});
  }
  // Slurm starts a new runner for each job, so there only the node's name identifies the machine.
  core::Run run{job->id,
                job->comparison,
                {job->runner, job->slurm_id.empty() ? job->runner_id : "", report.cpu, job->target,
                 report.isa, report.threads}};
  for (const auto which : core::both) {
    const auto& install = report.installs[which];
    run.builds[which] = {install.spec, install.version, install.sha256};
  }
  db::add_to_history(database, run, core::points_of(report), overview);
  return true;
}

}  // namespace upgate::server
