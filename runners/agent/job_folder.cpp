#include "runners/agent/job_folder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/report/json.hpp"
#include "core/report/privacy.hpp"
#include "runners/search/search.hpp"
#include "system/files.hpp"
#include "system/interrupt.hpp"
#include "util/error.hpp"
#include "util/ranges.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/choice.hpp"

namespace upgate::runners {
namespace {
namespace job_files = core::job_files;

Comparison comparison_for(const core::Assignment& assignment, const core::Submission& submission,
                          const core::Config& config) {
  const auto usual_budget =
      submission.task == core::Task::bisect ? Search::usual_step_budget : Comparison::usual_budget;
  const auto target = core::find_target(assignment.target, config.targets);
  Comparison comparison{
      .target = target.name,
      .threads = submission.threads,
      .isa = core::isa_on(target, submission),
      .budget = submission.budget.value_or(std::min(usual_budget, config.service.longest_budget)),
      .policy = config.policy,
      .targets = config.targets,
      .seed = submission.seed,
      .exploring = submission.exploring};
  if (submission.budget) comparison.until = Comparison::Until::settled;
  if (!submission.is_timed) comparison.budget.reset();
  comparison.is_served = true;
  comparison.policy.file = fs::path(assignment.config_file).filename();
  core::Attachment attachment;
  if (!submission.attachment.empty())
    attachment = core::parse_attachment(assignment.uploads.at(submission.attachment));
  if (!attachment.config.empty())
    comparison.policy = core::parse_config(attachment.config, "upgate.toml", config).policy;
  comparison.versions = attachment.versions;
  for (const auto which : core::both) {
    auto& spec = comparison.specs[which] = core::parse_spec(submission.specs[which]);
    if (spec.source != core::Source::git) continue;
    spec.cmake_options = submission.cmake_options;
    add_pin_options(attachment.options[which], target, spec);
    attach(attachment.patches[which], fs::absolute("patches") / name_of(which), spec);
    if (target.architecture == core::aarch64) spec.acl = submission.acls[which];
  }
  if (target.build_only) return comparison;
  for (const auto& line : submission.cases) comparison.cases.push_back(cases::parse_case(line));
  for (const auto& [id, saved] : assignment.uploads)
    system::write_file(fs::path(id).filename(), saved);
  auto declared = config.workloads;
  for (const auto& [name, saved] : attachment.workloads) {
    declared.push_back({.name = name, .file = fs::path(name + ".saved").filename()});
    system::write_file(declared.back().file, saved);
  }
  const bool chosen = !submission.workloads.empty() || !submission.cases.empty();
  auto names = chosen ? submission.workloads : workloads::default_names();
  if (submission.exploring) names.emplace_back(workloads::generated_name);
  for (const auto& name : names) {
    auto workload = system::interruptibly([=] { return workloads::choose(name, declared, {}); });
    if (workload.facts.is_generated) workloads::add_revisited(submission.revisited, workload);
    if (!util::has(comparison.workloads, workload.id, &core::Workload::id))
      comparison.workloads.push_back(std::move(workload));
  }
  return comparison;
}

// Replaces the report's log paths by the names that the server will use. Returns each name's path.
std::map<std::string, fs::path> logs_of(core::Report& report) {
  std::map<std::string, fs::path> logs;
  for (const auto which : core::both) {
    auto& install = report.installs[which];
    if (install.fault) logs[fmt::format("{}-build.log", name_of(which))] = install.fault->log;
    for (const auto& file : system::list_folder(fs::path(install.trace_file).parent_path()))
      logs[file.filename()] = file;
    install.trace_file = fs::path(install.trace_file).filename();
    for (auto& workload : report.workloads)
      workload.logs[which] = fs::path(workload.logs[which]).filename();
  }
  return logs;
}

// A log that does not fit on the disk is dropped, so that the report is still delivered.
void copy_logs(const std::map<std::string, fs::path>& logs, const fs::path& into,
               util::Progress& progress) {
  for (const auto& [name, file] : logs) {
    std::error_code error;
    if (!fs::is_regular_file(fs::symlink_status(file)) || fs::copy_file(file, into / name, error))
      continue;
    progress.warn(fmt::format("cannot keep {}: {}", name, error.message()));
    fs::remove(into / name);
  }
}

void run_task(const core::Submission& submission, const Comparison& comparison,
              const fs::path& files, util::Progress& progress, const ResultFormatters& formatters) {
  const installs::Cache cache(installs::Cache::default_root());
  const auto keep = [&](bool is_whole, const std::string& json, const std::string& text) {
    system::write_file(files / (is_whole ? job_files::private_report : job_files::report), json);
    system::write_file(files / (is_whole ? job_files::private_text : job_files::text), text);
  };
  const bool has_private =
      std::ranges::any_of(comparison.workloads, [](auto& each) { return each.facts.is_private; });
  if (submission.task == core::Task::recommend) {
    const auto found = recommend(search_for(submission, comparison), cache, progress);
    keep(false, core::to_json(found), formatters.of_recommendation(found));
  } else if (submission.task == core::Task::bisect) {
    auto found = bisect(search_for(submission, comparison), cache, progress);
    for (const auto& [name, text] : formatters.bug_files(found))
      system::write_file(files / name, text);
    if (has_private) keep(true, core::to_json(found), formatters.of_bisection(found));
    found = core::public_part(std::move(found));
    keep(false, core::to_json(found), formatters.of_bisection(found));
  } else {
    auto report =
        sweep(comparison, {comparison.isa}, {comparison.threads}, cache, progress).reports.front();
    const auto& [baseline, candidate] = report.installs;
    const auto traces =
        fs::path(baseline.trace_file.empty() ? candidate.trace_file : baseline.trace_file)
            .parent_path();
    const auto logs = logs_of(report);
    if (has_private) keep(true, core::to_compact_json(report), formatters.of_report(report));
    report = core::public_part(std::move(report));
    keep(false, core::to_compact_json(report), formatters.of_report(report));
    copy_logs(logs, files, progress);
    if (!traces.empty()) fs::remove_all(traces);
  }
}

}  // namespace

bool JobFolder::has_ended() const { return fs::exists(done()) || fs::exists(release()); }

void JobFolder::give_up(const core::Abandonment& why) const {
  system::write_file(path / "release.partial", core::to_json(why));
  fs::rename(path / "release.partial", release());
  fs::remove(done());
}

core::Config config_of(const core::Assignment& assignment) {
  return core::parse_config(assignment.config, assignment.config_file);
}

void run_job(const JobFolder& folder, const std::optional<std::vector<fs::path>>& hidden,
             util::Progress& progress, const ResultFormatters& formatters) {
  try {
    fs::current_path(folder.path);
    const auto assignment = core::parse_assignment(system::read_file(folder.assignment()));
    const auto config = config_of(assignment);
    const auto submission = core::parse_stored(assignment.submission);
    auto comparison = comparison_for(assignment, submission, config);
    if (hidden) comparison.confinement = {config.service.memory, *hidden};
    run_task(submission, comparison, folder.files(), progress, formatters);
    system::write_file(folder.done(), "");
  } catch (const util::VersionError& error) {
    folder.give_up({core::Cause::input, error.what(), true});
  } catch (const util::InputError& error) {
    folder.give_up({core::Cause::input, error.what()});
  } catch (const std::exception& error) {
    folder.give_up({core::Cause::infrastructure, installs::with_remedy(error)});
  }
}

}  // namespace upgate::runners
