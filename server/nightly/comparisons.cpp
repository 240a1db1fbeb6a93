// Submits the comparisons of one night.
#include <fmt/core.h>

#include <set>

#include "core/versions/release.hpp"
#include "core/versions/spec.hpp"
#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "forge/pins/pins.hpp"
#include "server/jobs/admission.hpp"
#include "server/nightly/scheduler.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

// Upstream's versions as specs, under the keys "head" and "release".
std::map<std::string, std::string> upstream_specs(const core::Nightly& nightly,
                                                  const fs::path& scratch) {
  const auto& url = nightly.upstream.empty() ? core::upstream_url : nightly.upstream;
  const auto spec_at = [&](const std::string& ref) {
    return core::Spec{core::Source::git, ref, nightly.upstream}.text();
  };
  std::map<std::string, std::string> specs;
  std::optional<core::Version> newest;
  for (const auto& line : util::split(
           forge::Clone(scratch).git({"ls-remote", "--", url, "HEAD", "refs/tags/v*"}), '\n')) {
    const auto fields = util::words(line);
    if (fields.size() != 2) continue;
    if (fields[1] == "HEAD") specs["head"] = spec_at(fields[0]);
    const auto tag = util::replace_all(fields[1], "refs/tags/", "");
    if (const auto version = core::version_of_tag(tag);
        version && version->is_formal && version > newest) {
      newest = version;
      specs["release"] = spec_at(tag);
    }
  }
  for (const auto& against : nightly.against) {
    if (!specs.contains(against))
      throw util::InputError("upstream has no {} to compare with", against);
  }
  return specs;
}

struct Shipped {
  std::vector<core::Pin> pins;
  std::string config;  // the main branch's upgate.toml
};

Shipped read_pins(const core::Nightly& nightly, const core::Config& own,
                  forge::GitHubClient* github, const fs::path& scratch) {
  if (!nightly.pinned.empty()) return {{{.name = "pinned", .spec = nightly.pinned}}};
  const bool is_served = github != nullptr && nightly.url.empty();
  const auto url = is_served             ? forge::clone_url_of(*github, nightly.repository)
                   : nightly.url.empty() ? "https://github.com/" + nightly.repository + ".git"
                                         : nightly.url;
  const auto settings =
      is_served ? github->git_settings(nightly.repository, url) : forge::GitSettings{};
  const auto clone = forge::Clone::partial(scratch / "repository", url, "blob:none", settings);
  auto commit = clone.fetch_branch(own.branches.main_branch);
  Shipped shipped{.config = forge::config_at(clone, commit)};
  const auto config = core::parse_config(shipped.config, "upgate.toml", own);
  if (config.branches.main_branch != own.branches.main_branch)
    commit = clone.fetch_branch(config.branches.main_branch);
  std::set<std::string> digests;
  for (auto& pin : forge::find_pins(clone, commit, config.pins,
                                    forge::server_fetch_policy(scratch, url, true))) {
    if (!pin.problem.empty())
      throw util::InputError("cannot use the pin in {}: {}", pin.file, pin.problem);
    if (digests.insert(pin.digest() + pin.architecture).second)
      shipped.pins.push_back(std::move(pin));
  }
  if (shipped.pins.empty()) throw util::InputError("the main branch has no oneDNN pin");
  return shipped;
}

// The operator chose these versions, so they need not be on the lists.
core::Submission admitted(const Context& context, const core::Nightly& nightly,
                          const core::Pin& pin, const std::string& candidate) {
  auto config = context.file.config;
  auto& service = config.service;
  auto submission = nightly.run;
  submission.specs = {pin.spec, candidate};
  submission.targets = core::targets_for(
      pin, submission.targets.empty() ? service.default_targets : submission.targets,
      config.targets);
  if (has_aarch64(submission.targets, config)) submission.acls = {pin.acl, pin.acl};
  service.sources = {pin.spec, candidate};
  service.acls = {pin.acl};
  service.cmake_options = submission.cmake_options;
  return admit(submission, config, context.database);
}

// A new seed would not try these again, and the team would hear that they are gone.
Strings failing_cases(const NightlyState& state, const std::string& comparison) {
  Strings cases;
  for (const auto& [job, notified] : state.told) {
    for (const auto& [id, blocker] : notified.blockers) {
      if (job.starts_with(comparison) && blocker.is_generated &&
          cases.size() < core::Submission::most_revisited)
        util::add_once(cases, blocker.subject);
    }
  }
  return cases;
}

}  // namespace

std::vector<NightlyComparison> start_nightly_comparisons(const Context& context,
                                                         const core::Nightly& nightly,
                                                         forge::GitHubClient* github,
                                                         std::int64_t day,
                                                         const NightlyState& state) {
  auto& database = context.database;
  const system::ScratchFolder scratch(context.data / "nightly");
  const auto upstream = upstream_specs(nightly, scratch.path());
  const auto [pins, config] = read_pins(nightly, context.file.config, github, scratch.path());
  std::vector<NightlyComparison> started;
  for (const auto& pin : pins) {
    for (const auto& against : nightly.against) {
      auto submission = admitted(context, nightly, pin, upstream.at(against));
      submission.seed = static_cast<int>(day);
      submission.revisited = failing_cases(state, pin.name + " " + against + " ");
      // Only the baseline gets oneDNN's patches, which upstream may contain by now. Even an empty
      // attachment tells a rerun or a bisection that the operator's lists do not apply.
      submission.attachment = db::put_attachment(
          database,
          core::to_json(core::Attachment{.patches = {pin.patches, {{}, pin.patches.of_acl}},
                                         .config = config,
                                         .options = {pin.options, pin.options}}));
      auto jobs = jobs_for(submission, context.file.config, database);
      for (auto& job : jobs) job.is_background = true;
      const auto text = core::to_json(submission);
      const auto& [baseline, candidate] = submission.specs;
      started.push_back(
          {pin.name, against, candidate,
           db::submit(database, {baseline, candidate, "nightly of " + nightly.repository,
                                 fmt::format("{} {} {}", day, against, util::short_digest(text)),
                                 text, jobs, nightly.repository})});
    }
  }
  return started;
}

void check_nightly(const Context& context, const core::Nightly& nightly) try {
  (void)admitted(context, nightly, {.spec = "git:v1"}, "git:v1");
} catch (const util::InputError& error) {
  throw util::InputError("{}: the [[nightly]] of {}: {}", context.file.path, nightly.repository,
                         error.what());
}

}  // namespace upgate::server
