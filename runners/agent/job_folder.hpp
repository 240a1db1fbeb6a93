#pragma once
#include <filesystem>
#include <functional>
#include <optional>

#include "core/config/config.hpp"
#include "core/protocol/job.hpp"
#include "core/report/search.hpp"
#include "system/sandbox.hpp"
#include "util/progress.hpp"

namespace upgate::runners {

// The folder of the one job that a runner has. A job runs in a process of its own, so that it can
// be ended at any moment, and what it leaves here outlives both.
struct JobFolder {
  std::filesystem::path path;

  [[nodiscard]] std::filesystem::path assignment() const { return path / "assignment.json"; }
  // What goes to the server.
  [[nodiscard]] std::filesystem::path files() const { return path / "files"; }
  // One of these two appears last, and whole.
  [[nodiscard]] std::filesystem::path done() const { return path / "done"; }
  [[nodiscard]] std::filesystem::path release() const { return path / "release.json"; }

  [[nodiscard]] bool has_ended() const;
  void give_up(const core::Abandonment& why) const;
};

// The server's file as this runner reads it. Throws InputError.
[[nodiscard]] core::Config config_of(const core::Assignment& assignment);

// How results are put into words, which is not this folder's business.
struct Wording {
  std::function<std::string(const core::Report&)> of_report;
  std::function<std::string(const core::Bisection&)> of_bisection;
  std::function<std::string(const core::Recommendation&)> of_recommendation;
  std::function<std::map<std::string, std::string>(const core::Bisection&)> bug_files;
};

// Runs the folder's assignment, and leaves its report or the reason why there is none. Without
// `hidden`, only builds are sandboxed. It changes the working folder.
void run_job(const JobFolder& folder,
             const std::optional<std::vector<std::filesystem::path>>& hidden,
             util::Progress& progress, const Wording& wording);

}  // namespace upgate::runners
