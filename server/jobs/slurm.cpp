#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

#include "server/jobs/upkeep.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"
#include "system/log.hpp"
#include "system/run.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

// sbatch wants a script. This one only passes on its arguments, so no shell reads any of them.
constexpr auto batch_script = "#!/bin/sh\nexec \"$@\"\n";

// Slurm's tools take options from the environment. These variables would hide our jobs from squeue
// and scancel, or make sbatch wait, start several jobs, or put the job or its log elsewhere. Other
// variables are kept, since an operator chooses an account or a QOS through them.
bool misleads_slurm(const std::string& variable) {
  constexpr auto of_sbatch = "SBATCH_WAIT SBATCH_ARRAY_INX SBATCH_CLUSTERS SBATCH_ERROR";
  return variable.starts_with("SQUEUE_") || variable.starts_with("SCANCEL_") ||
         util::is_listed(variable, of_sbatch);
}

// The first word is the tool's name.
system::Invocation slurm_command(Strings words) {
  words.front() = system::find_debian_tool(words.front(), "slurm-client");
  auto variables = system::all_variables();
  std::erase_if(variables, [](const auto& entry) { return misleads_slurm(entry.first); });
  return {.arguments = std::move(words), .environment = variables, .inherits_environment = false};
}

std::string slurm_name(const db::Job& job) { return fmt::format("upgate-{}", job.id); }

struct Queued {
  std::string name, state, reason;
};

// Our user's jobs that have not ended, by id. Throws if the controller does not answer, which must
// not look like "all have ended".
std::map<std::string, Queued> slurm_queue() {
  std::map<std::string, Queued> queued;
  const auto text = system::run_checked(
      slurm_command({"squeue", "--noheader", "--all", fmt::format("--user={}", getuid()),
                     "--format=%i|%j|%T|%r"}));
  for (const auto& line : util::split(text, '\n')) {
    if (const auto parts = util::split(line, '|'); parts.size() >= 4)
      queued[parts[0]] = {parts[1], parts[2], parts[3]};
  }
  return queued;
}

void follow_slurm_jobs(const Context& context, const std::vector<db::Job>& jobs) {
  const auto queued = slurm_queue();
  for (const auto& job : jobs) {
    const auto found = queued.find(job.slurm_id);
    // Slurm's ids begin again when it loses its state.
    const bool is_there = found != queued.end() && found->second.name == slurm_name(job);
    const bool is_wanted = job.is_open() && !job.ticket.empty();
    if (is_there && is_wanted) {
      const auto& [name, state, reason] = found->second;
      context.queue.show_waiting(
          job.id, fmt::format("Slurm job {} is {}{}", job.slurm_id, util::lower(state),
                              reason == "None" ? "" : ": " + reason));
      continue;
    }
    // The runner of a finished job ends by itself.
    if (is_there && job.state != db::state::done)
      system::run_checked(slurm_command({"scancel", job.slurm_id}));
    if (is_wanted) {
      context.queue.fail(job,
                         {core::Cause::infrastructure,
                          fmt::format("Slurm job {0} ended without a report; see slurm/{0}.log in "
                                      "the server's data folder, on its node",
                                      job.slurm_id)});
    }
    db::change_job(context.database, job.id, [](db::Job& left) {
      // The runner took the job just before Slurm ended it. The next round handles that.
      if (left.is_open() && !left.ticket.empty()) return false;
      left.is_in_slurm = false;
      return true;
    });
  }
}

Strings sbatch_line(const db::Job& job, const core::Target& target, const core::Service& service,
                    const std::string& url, const fs::path& logs) {
  constexpr double minutes_to_report = 10;
  Strings line{
      "sbatch",
      "--parsable",
      "--exclusive",
      "--nodes=1",
      "--mem=0",
      "--no-requeue",
      "--export=ALL",
      "--chdir=/tmp",
      "--job-name=" + slurm_name(job),
      "--partition=" + target.partition,
      fmt::format("--time={}", std::ceil(service.job_timeout.count() / 60 + minutes_to_report)),
      fmt::format("--output={}/%j.log", util::replace_all(logs, "%", "%%"))};
  if (job.is_background) line.emplace_back("--nice=10000");
  if (!target.constraint.empty()) line.push_back("--constraint=" + target.constraint);
  util::append(
      line, {logs / "runner.sh", service.program.empty() ? system::own_program() : service.program,
             "runner", "--server", url, "--job", std::to_string(job.id)});
  for (const auto& label : target.labels) util::append(line, {"--label", label});
  util::append(line, service.runner_arguments);
  return line;
}

void submit_to_slurm(const Context& context, const db::Job& job, const core::Target& target,
                     const std::string& url) {
  // The ticket is stored first. If the server dies before Slurm's id is stored, the next ticket
  // shuts out the runner that was already submitted.
  const auto ticket = util::random_secret();
  const auto ticketed = db::change_job(context.database, job.id, [&](db::Job& queued) {
    queued.ticket = util::sha256(ticket);
    return queued.state == db::state::queued;
  });
  if (!ticketed) return;
  std::string id;
  try {
    const auto logs = context.data / "slurm";
    fs::create_directories(logs);
    system::write_file(logs / "runner.sh", batch_script);
    auto sbatch = slurm_command(sbatch_line(job, target, context.file.config.service, url, logs));
    sbatch.environment["UPGATE_TOKEN"] = ticket;
    const auto answer = system::run_checked(sbatch);
    id = util::split(util::split(answer, '\n').back(), ';').front();
  } catch (const std::runtime_error& error) {
    // A failure of the server's own disk must not use up the job's attempts.
    if (db::is_disk_failure(error)) throw;
    return context.queue.fail(ticketed->after,
                              {core::Cause::infrastructure, util::trim(error.what())});
  }
  db::change_job(context.database, job.id, [&](db::Job& submitted) {
    submitted.slurm_id = id;
    return submitted.is_in_slurm = true;
  });
  system::log(system::Level::info, "job submitted to Slurm",
              {{"job", std::to_string(job.id)}, {"slurm_id", id}});
}

}  // namespace

void tend_slurm(const Context& context, const std::string& url) {
  if (const auto jobs = db::jobs_in_slurm(context.database); !jobs.empty())
    follow_slurm_jobs(context, jobs);
  for (const auto& job : db::open_jobs(context.database)) {
    if (job.state != db::state::queued || job.is_in_slurm || job.not_before > db::now()) continue;
    if (const auto target = context.queue.target_of(job); target && !target->partition.empty())
      submit_to_slurm(context, job, *target, url);
  }
}

}  // namespace upgate::server
