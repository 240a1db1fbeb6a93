#include "runners/search/steps.hpp"

#include <fmt/format.h>

#include "core/report/json.hpp"
#include "installs/lineage.hpp"
#include "installs/sources.hpp"
#include "runners/worker/toolchain.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace fs = std::filesystem;
namespace {

std::string identity_of(const Point& point) { return point.id + " " + point.recipe(); }

std::string identity_of(const core::Policy& policy) {
  const auto& limits = policy.thresholds;
  auto text = fmt::format("{} {} {} {} {} {} {} {} {}", limits.of_case, limits.workload,
                          limits.creation_time, limits.first_run, limits.memory, limits.size,
                          policy.slower_workload_blocks, policy.slower_named_case_blocks,
                          policy.slower_case_blocks_past.value_or(-1));
  for (const auto kind : policy.blocking) text += name_of(kind);
  for (const auto& [selector, threshold] : policy.overrides)
    text += fmt::format("\n{} {} {}", selector.workload, selector.case_id, threshold);
  for (const auto& [selector, id, kind, up_to, reason] : policy.acceptances) {
    text += fmt::format("\n{} {} {} {} {}", selector.workload, selector.case_id, id,
                        kind ? name_of(*kind) : "", up_to.value_or(-1));
  }
  return text;
}

std::string identity_of(const core::Command& command) {
  auto text = fmt::format("{} {} {} {} {} {} {}", util::shell_line(command.run), command.directory,
                          command.timeout.count(), command.is_timed, command.metric,
                          command.benchmark_json, command.higher_is_better);
  for (const auto& step : command.build) text += "\n" + util::shell_line(step);
  for (const auto& [name, value] : command.environment) text += fmt::format("\n{}={}", name, value);
  return text;
}

std::string identity_of(const core::Target& target) {
  return fmt::format("{} {} {} {} {} {} {} {} {} {}", target.name, target.architecture, target.cpu,
                     target.compiler, util::shell_line(target.cmake_options), target.acl,
                     target.build_only, target.isa, target.threads, target.needs_speed);
}

// All that its result depends on, but the versions.
std::string identity_of(const Comparison& comparison) {
  auto text = fmt::format("{} {} {} {} {} {} {}", system::cpu_model(),
                          identity_of(core::find_target(comparison.target, comparison.targets)),
                          comparison.threads, comparison.isa,
                          comparison.budget.value_or(util::Seconds{}).count(),
                          comparison.timeout.count(), identity_of(comparison.policy));
  for (const auto& each : comparison.cases) text += "\n" + each.id;
  for (const auto& workload : comparison.workloads) {
    text += core::to_json(workload);
    if (const auto& command = workload.facts.command) text += identity_of(*command);
  }
  return text;
}

std::string journal_name(const std::string& name, const Comparison& whole,
                         const std::vector<Point>& points) {
  auto text = identity_of(whole);
  for (const auto& point : points) text += "\n" + identity_of(point);
  return name + "-" + util::short_digest(text);
}

class Numbered : public util::Progress {
 public:
  Numbered(util::Progress& shown, int number) : shown_(shown), number_(number) {}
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

std::string Point::recipe() const {
  auto text = util::join(spec.cmake_options, "\n") + "\n" + spec.acl;
  for (const auto& files : {spec.patches, spec.acl_patches}) {
    for (const auto& file : files) text += "\n" + util::sha256_of_file(file);
  }
  return text;
}

core::Tried Point::tried(const core::InstallFacts& facts) const {
  std::vector<std::string> extras;
  if (const auto count = spec.patches.size() + spec.acl_patches.size(); count > 0)
    extras.push_back(fmt::format("{} patch{}", count, count == 1 ? "" : "es"));
  if (!spec.acl.empty()) extras.push_back("ACL " + core::parse_acl(spec.acl).name);
  return {label, facts.version, facts.commit, facts.sha256, util::join(extras, ", ")};
}

std::vector<Point> locate(const std::vector<core::Spec>& specs, const Comparison& comparison,
                          const installs::Cache& cache, util::Progress& progress) {
  const auto target = core::find_target(comparison.target, comparison.targets);
  std::vector<Point> points;
  for (const auto& spec : specs) {
    auto& point = points.emplace_back(Point{spec, spec.text()});
    auto built = built_for(target, spec);
    if (spec.source == core::Source::git) {
      installs::Repository repository(spec, cache, progress);
      // A commit is not fetched again.
      built.name = point.id = repository.resolve();
      const auto release = installs::release_at(repository, point.id);
      point.is_release = !release.empty();
      if (spec.name != release) point.spec.name = point.id;
    }
    const auto pending = installs::resolve(built, cache, progress, comparison.confinement);
    if (spec.source == core::Source::git) continue;
    const auto install = pending();
    point.id = install.key;
    // Packagers mark a candidate or a snapshot in the version.
    point.is_release = spec.source != core::Source::prefix &&
                       !util::fits_any(install.manifest.origin, {"*[0-9~.]rc*", "*[+~]git*"});
  }
  return points;
}

Steps::Steps(const std::string& name, const Comparison& whole, const std::vector<Point>& points,
             const installs::Cache& cache, util::Progress& progress)
    : cache_(cache),
      progress_(progress),
      journal_(cache.claim(installs::Area::searches, journal_name(name, whole, points),
                           system::FileLock::Mode::exclusive, progress)) {}

core::Report Steps::compare(Comparison comparison, const core::Sides<Point>& ends,
                            const std::string& purpose) {
  auto identity = purpose + identity_of(comparison);
  for (const auto which : core::both) {
    comparison.specs[which] = ends[which].spec;
    identity += identity_of(ends[which]);
    if (ends[which].spec.source == core::Source::git) built_.insert(identity_of(ends[which]));
  }
  const auto file = [&](const char* ending) {
    return journal_.folder / (util::short_digest(identity) + "." + ending);
  };
  Numbered progress(progress_, ++count_);
  const auto read = [&] {
    auto report = core::parse_report(system::read_file(file("json")));
    for (const auto which : core::both) {
      if (auto fault = system::read_file(file(name_of(which))); !fault.empty())
        report.installs[which].fault = {core::Kind::build, std::move(fault)};
    }
    return report;
  };
  try {
    if (fs::exists(file("json"))) {
      auto report = read();
      progress.begin("Taken from the run that was interrupted");
      return report;
    }
  } catch (const std::runtime_error&) {
    progress.warn("what the interrupted run kept of a step is damaged, so it is run again");
  }
  const auto made =
      sweep(comparison, {comparison.isa}, {comparison.threads}, cache_, progress).reports.front();
  system::make_private_folder(journal_.folder);
  for (const auto which : core::both) {
    const auto& install = made.installs[which];
    system::write_file(file(name_of(which)), install.fault ? install.fault->summary : "");
    if (!install.trace_file.empty()) fs::remove_all(fs::path(install.trace_file).parent_path());
  }
  system::write_file(file("partial"), core::to_compact_json(made));
  fs::rename(file("partial"), file("json"));
  return read();
}

void Steps::forget() { fs::remove_all(journal_.folder); }

bool Steps::has_built(const Point& point) const { return built_.contains(identity_of(point)); }

}  // namespace upgate::runners
