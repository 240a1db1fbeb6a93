#include "runners/search/step_journal.hpp"

#include <fmt/format.h>

#include "core/report/json.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

std::string identity_of(const Revision& revision) { return revision.id + " " + revision.recipe(); }

std::string identity_of(const core::Policy& policy) {
  const auto& limits = policy.thresholds;
  auto text = fmt::format("{} {}", limits.of_case, limits.workload);
  for (const auto kind : core::Thresholds::kinds()) text += fmt::format(" {}", limits[kind]);
  text += fmt::format(" {} {} {}", policy.slower_workload_blocks, policy.slower_named_case_blocks,
                      policy.slower_case_blocks_past.value_or(-1));
  if (!policy.elsewhere_blocks) text += " not elsewhere";
  for (const auto kind : policy.blocking) text += name_of(kind);
  for (const auto& [selector, threshold] : policy.overrides)
    text += fmt::format("\n{} {} {}", selector.workload, selector.case_id, threshold);
  for (const auto& [selector, id, kind, up_to, reason, cause] : policy.acceptances) {
    text += fmt::format("\n{} {} {} {} {}", selector.workload, selector.case_id, id + cause,
                        kind ? name_of(*kind) : "", up_to.value_or(-1));
  }
  return text;
}

std::string identity_of(const core::Command& command) {
  auto text = fmt::format("{} {} {} {} {} {} {}", util::shell_line(command.run), command.directory,
                          command.timeout.count(), command.is_timed, command.metric,
                          command.benchmark_json, command.higher_is_better);
  text += fmt::format(" {} {}", command.output, command.tolerance);
  for (const auto& step : command.build) text += "\n" + util::shell_line(step);
  for (const auto& [name, value] : command.environment) text += fmt::format("\n{}={}", name, value);
  return text;
}

std::string identity_of(const core::Target& target) {
  return fmt::format("{} {} {} {} {} {} {} {} {} {}", target.name, target.architecture, target.cpu,
                     target.compiler, util::shell_line(target.cmake_options), target.acl,
                     target.build_only, target.isa, target.threads, target.needs_speed);
}

// Everything that the comparison's result depends on, except the two versions.
std::string identity_of(const Comparison& comparison) {
  auto text = fmt::format("{} {} {} {} {} {} {}", system::cpu_model(),
                          identity_of(core::find_target(comparison.target, comparison.targets)),
                          comparison.threads, comparison.isa,
                          comparison.budget.value_or(util::Seconds{}).count(),
                          comparison.timeout.count(), identity_of(comparison.policy));
  text += fmt::format(" {} {}", comparison.seed, comparison.exploring.value_or(0s).count());
  for (const auto& each : comparison.cases) text += "\n" + each.id;
  for (const auto& workload : comparison.workloads) {
    text += core::to_json(workload);
    if (const auto& command = workload.facts.command) text += identity_of(*command);
  }
  return text;
}

std::string journal_name(const std::string& name, const Comparison& whole,
                         const std::vector<Revision>& revisions) {
  auto text = identity_of(whole);
  for (const auto& revision : revisions) text += "\n" + identity_of(revision);
  return name + "-" + util::short_digest(text);
}

class NumberedProgress : public util::Progress {
 public:
  NumberedProgress(util::Progress& shown, int number) : shown_(shown), number_(number) {}
  void begin(const std::string& activity) override {
    shown_.begin(fmt::format("Step {}: {}", number_, activity));
  }
  void advance(double fraction) override { shown_.advance(fraction); }
  void warn(const std::string& message) override { shown_.warn(message); }

 private:
  util::Progress& shown_;
  int number_;
};

}  // namespace

StepJournal::StepJournal(const std::string& name, const Comparison& whole,
                         const std::vector<Revision>& revisions, const installs::Cache& cache,
                         util::Progress& progress)
    : cache_(cache),
      progress_(progress),
      claim_(cache.claim(installs::Area::searches, journal_name(name, whole, revisions),
                         system::FileLock::Mode::exclusive, progress)) {}

core::Report StepJournal::compare(Comparison comparison, const core::Sides<Revision>& ends,
                                  const std::string& purpose) {
  auto identity = purpose + identity_of(comparison);
  for (const auto which : core::both) {
    comparison.specs[which] = ends[which].spec;
    identity += identity_of(ends[which]);
    if (ends[which].spec.source == core::Source::git) built_.insert(identity_of(ends[which]));
  }
  const auto file = [&](const char* ending) {
    return claim_.folder / (util::short_digest(identity) + "." + ending);
  };
  NumberedProgress progress(progress_, ++count_);
  const auto read = [&] { return core::parse_report(system::read_file(file("report"))); };
  try {
    if (fs::exists(file("report"))) {
      auto report = read();
      progress.begin("Taken from the run that was interrupted");
      return report;
    }
  } catch (const std::runtime_error&) {
    progress.warn("what the interrupted run kept of a step is damaged, so it is run again");
  }
  const auto made =
      sweep(comparison, {comparison.isa}, {comparison.threads}, cache_, progress).reports.front();
  system::make_private_folder(claim_.folder);
  for (const auto which : core::both) {
    const auto& install = made.installs[which];
    if (!install.trace_file.empty()) fs::remove_all(fs::path(install.trace_file).parent_path());
  }
  system::write_file(file("partial"), core::to_compact_json(made));
  fs::rename(file("partial"), file("report"));
  return read();
}

void StepJournal::forget() { fs::remove_all(claim_.folder); }

bool StepJournal::has_built(const Revision& revision) const {
  return built_.contains(identity_of(revision));
}

}  // namespace upgate::runners
