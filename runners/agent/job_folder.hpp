#pragma once
#include <functional>
#include <optional>

#include "core/config/config.hpp"
#include "core/protocol/job.hpp"
#include "core/report/search.hpp"
#include "util/aliases.hpp"
#include "util/progress.hpp"

// The files of a runner's current job, and the work that the job's process does.
namespace upgate::runners {

// A job runs in a process of its own, so that the runner can end it at any moment. The files in
// this folder outlive both that process and the runner.
struct JobFolder {
  fs::path path;

  [[nodiscard]] fs::path assignment() const { return path / "assignment.json"; }
  // The folder of the files that are sent to the server.
  [[nodiscard]] fs::path files() const { return path / "files"; }
  // One of these two marks the end of the job. It is written last, and never in part.
  [[nodiscard]] fs::path done() const { return path / "done"; }
  [[nodiscard]] fs::path release() const { return path / "release.json"; }

  [[nodiscard]] bool has_ended() const;
  void give_up(const core::Abandonment& why) const;
};

// Parses the server's upgate.toml, which comes with the assignment. Throws InputError.
[[nodiscard]] core::Config config_of(const core::Assignment& assignment);

// The caller supplies these, since `runners` does not depend on `dashboards`.
struct ResultFormatters {
  std::function<std::string(const core::Report&)> of_report;
  std::function<std::string(const core::Bisection&)> of_bisection;
  std::function<std::string(const core::Recommendation&)> of_recommendation;
  std::function<std::map<std::string, std::string>(const core::Bisection&)> bug_files;
};

// Runs the folder's assignment, and writes its report or the reason why there is none. If `hidden`
// is nullopt, only builds are sandboxed. This changes the process's working folder.
void run_job(const JobFolder& folder, const std::optional<std::vector<fs::path>>& hidden,
             util::Progress& progress, const ResultFormatters& formatters);

}  // namespace upgate::runners
