// Starts the validation of a pull request's head commit.
#include <fmt/core.h>

#include "core/versions/spec.hpp"
#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "forge/pins/pins.hpp"
#include "forge/pins/remote_ref.hpp"
#include "forge/policy/pending_review.hpp"
#include "server/bot/pull_sync.hpp"
#include "server/jobs/admission.hpp"
#include "server/jobs/upload_import.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/saved.hpp"

namespace upgate::server {
namespace {

class Validator {
 public:
  Validator(const Context& context, forge::GitHubClient& github, const Trigger& trigger)
      : context_(context), github_(github), trigger_(trigger) {}

  void run(Validation& validation) {
    tips_ = {clone_.fetch_branch(pull_.base), pull_.head};
    attachment_.config = forge::config_at(clone_, tips_.baseline);
    config_ = core::parse_config(attachment_.config, "upgate.toml", own_);
    config_.targets = own_.targets;
    const auto& pulls = config_.pull_requests;
    validation.labels = pulls.labels;
    validation.author_labels = pulls.author_labels;
    validation.always_reports = pulls.always_reports;

    const auto fork = forge::merge_base(github_, pull_, tips_.baseline);
    clone_.fetch({fork, pull_.head}, false);
    // The operator's rules may be for other repositories.
    forge::check_patterns(clone_, tips_, std::span(config_.pins).subspan(own_.pins.size()));
    const auto changes =
        forge::find_moves(clone_, {fork, pull_.head}, config_.pins, fetch_policy());
    const auto& moves = changes.moved;
    validation.review.problem = forge::lost_pin_problem(changes);
    validation.has_lost_pin = !validation.review.problem.empty();
    if (moves.empty()) return;
    // Set early, so that an error further on is reported in a comment.
    validation.review.subjects = {forge::upgrade_of(moves.front(), nullptr)};
    is_from_outside_ = pull_.is_from_fork && !forge::may_push(github_, pull_, pull_.author);
    auto pending = forge::prepare_review(
        moves, config_,
        pulls.run.targets.empty() ? own_.service.default_targets : pulls.run.targets,
        branch_context(), history_,
        [&](const core::Move& move) { return obstacle_for(move, validation); });
    choose_workloads(pending.review);
    for (const auto& comparison : pending.comparisons) {
      const auto [id, obstacle] = submit(comparison);
      for (std::size_t count = 0; count < comparison.targets.size(); ++count) {
        pending.review.outcomes.at(validation.comparisons.size()).obstacle = obstacle;
        validation.comparisons.push_back(id);
      }
    }
    pending.review.commit = pull_.head;
    validation.review = std::move(pending.review);
  }

 private:
  [[nodiscard]] forge::FetchPolicy fetch_policy() const {
    return forge::server_fetch_policy(scratch_.path(), pull_.clone_url, trigger_.will_retry);
  }

  forge::BranchContext branch_context() {
    const auto main =
        config_.branches.main_branch.empty() ? pull_.default_branch : config_.branches.main_branch;
    return {pull_.base, main,
            [this, main] {
              return forge::find_pins(clone_, clone_.fetch_branch(main), config_.pins,
                                      fetch_policy());
            },
            [this] { return db::passed_nightly(context_.database, pull_.repository); }};
  }

  // A submodule names a commit, but the allow-list has tags, so the commit's tag counts too.
  bool is_listed(const std::string& spec) {
    if (is_allowed(spec, own_.service.sources)) return true;
    const auto parsed = core::parse_spec(spec);
    if (!parsed.url.empty() || !core::looks_like_commit(parsed.name)) return false;
    try {
      const auto tag = history_.info_of(spec).tag;
      return !tag.empty() && is_allowed("git:" + tag, own_.service.sources);
    } catch (const forge::GitError&) {
      return false;
    }
  }

  // What the move brings that is not on the allow-list; empty if nothing.
  std::string unlisted_part(const core::Move& move) {
    const auto& [old, pin] = move;
    if (pin.spec != old.spec && !is_listed(pin.spec)) return pin.spec;
    if (!pin.acl.empty() && pin.acl != old.acl && !is_allowed(pin.acl, own_.service.acls))
      return "ACL " + pin.acl;
    for (const auto kind : {&core::Patches::of_onednn, &core::Patches::of_acl}) {
      for (const auto& patch : pin.patches.*kind) {
        if (!core::has_patch(old.patches.*kind, patch)) return "the patch " + patch.path;
      }
    }
    return {};
  }

  std::string obstacle_for(const core::Move& move, Validation& validation) {
    if (auto obstacle = core::obstacle_of(move); !obstacle.empty()) return obstacle;
    const auto is_remote = [&](const std::string& url) {
      return url.empty() || url.starts_with("https://") ||
             url.starts_with(forge::root_of_url(pull_.clone_url));
    };
    for (const auto which : core::both) {
      const auto& pin = move[which];
      if ((!is_remote(core::parse_spec(pin.spec).url) &&
           !is_allowed(pin.spec, own_.service.sources)) ||
          (!pin.acl.empty() && !is_remote(core::parse_acl(pin.acl).url) &&
           !is_allowed(pin.acl, own_.service.acls)))
        return pin.text() + " is neither at an https:// URL nor on the operator's allow-list";
    }
    if (!is_from_outside_ || util::has(trigger_.approved, digest_of(move))) return {};
    const auto unlisted = unlisted_part(move);
    if (unlisted.empty()) return {};
    validation.held.push_back(digest_of(move));
    return fmt::format(
        "it waits for 'run ci' from someone with write permission, since this pull "
        "request is from outside and {} is not on the allow-list",
        unlisted);
  }

  // Throws InputError with the reason why the server cannot run it.
  void attach_workload(const core::Declaration& entry) {
    if (entry.command)
      throw util::InputError("a server runs only the commands that its operator declares");
    try {
      const auto bytes = clone_.read(tips_.baseline, entry.file);
      if (!bytes) throw util::InputError("the base branch has no " + entry.file);
      const auto dims = util::join(
          entry.dims, ",", [](auto& dim) { return fmt::format("{}={}", dim.first, dim.second); });
      auto workload = import_workload(*bytes, dims, context_.data, scratch_.path() / "import");
      workload.facts.is_private = workload.facts.is_private || entry.is_private;
      attachment_.workloads[entry.name] = workloads::saved_text(workload);
      attached_.push_back({entry.name, workload.facts.is_private, {}, {}, {}, entry.labels});
    } catch (const HttpError& problem) {
      throw util::InputError(entry.is_private ? "its file cannot be read" : problem.what());
    }
  }

  // The repository's workloads join the defaults, as in `compare`. A workload that is asked for by
  // name must be able to run.
  void choose_workloads(core::Review& review) {
    auto& run = config_.pull_requests.run;
    const bool is_chosen = !run.workloads.empty() || !run.cases.empty();
    if (!is_chosen) run.workloads = workloads::default_names();
    for (const auto& entry : config_.workloads) {
      if (is_chosen && !util::fits_any(entry.name, run.workloads)) continue;
      try {
        if (find_declaration(own_.workloads, entry.name) == nullptr) attach_workload(entry);
        if (!is_chosen) run.workloads.push_back(entry.name);
      } catch (const util::InputError& error) {
        if (is_chosen) throw util::InputError("cannot run {}: {}", entry.name, error.what());
        review.not_tested.push_back({entry.name, error.what()});
        review.not_run.push_back(entry.name);
      }
    }
  }

  // Returns the comparison, or else the obstacle.
  std::pair<db::Id, std::string> submit(const forge::PinComparison& comparison) {
    if (!comparison.obstacle.empty()) return {0, comparison.obstacle};
    auto& database = context_.database;
    auto config = own_;
    util::append(config.workloads, attached_);
    auto submission = config_.pull_requests.run;
    submission.targets = comparison.targets;
    const bool has_arm = has_aarch64(comparison.targets, own_);
    for (const auto which : core::both) {
      const auto& pin = comparison.move[which];
      config.service.sources.push_back(submission.specs[which] = pin.spec);
      if (has_arm) config.service.acls.push_back(submission.acls[which] = pin.acl);
      attachment_.patches[which] = pin.patches;
      attachment_.options[which] = pin.options;
    }
    attachment_.versions = forge::reproducer_arguments(".", tips_, comparison.move);
    try {
      submission = admit(submission, config, database);
      submission.attachment = db::put_attachment(database, core::to_json(attachment_));
      const auto text = core::to_json(submission);
      (void)core::parse_submission(text);  // checks the API's limits
      return {db::submit(database, {submission.specs.baseline, submission.specs.candidate,
                                    fmt::format("{}#{}", pull_.repository, pull_.number),
                                    trigger_.key + util::short_digest(pull_.head + text), text,
                                    jobs_for(submission, config, database)}),
              ""};
    } catch (const util::InputError& error) {
      return {0, error.what()};
    } catch (const HttpError& problem) {
      return {0, problem.what()};
    }
  }

  const Context& context_;
  forge::GitHubClient& github_;
  const Trigger& trigger_;
  const core::Config& own_ = context_.file.config;
  const forge::PullRequest& pull_ = trigger_.pull;
  system::ScratchFolder scratch_{context_.data / "clones"};
  forge::Clone clone_ =
      forge::Clone::partial(scratch_.path() / "repository", pull_.clone_url, "blob:none",
                            github_.git_settings(pull_.repository, pull_.clone_url));
  forge::CommitHistory history_{context_.data / "history", clone_.settings()};
  core::Sides<std::string> tips_;
  core::Config config_;
  core::Attachment attachment_;
  std::vector<core::Declaration> attached_;
  bool is_from_outside_ = false;
};

}  // namespace

Validation start_validation(const Context& context, forge::GitHubClient& github,
                            const Trigger& trigger) {
  const auto& usual = context.file.config.pull_requests;
  Validation validation{.review = {.base = trigger.pull.base, .commit = trigger.pull.head},
                        .labels = usual.labels,
                        .author_labels = usual.author_labels};
  try {
    Validator(context, github, trigger).run(validation);
  } catch (const util::InputError& error) {
    validation.review.problem = error.what();
  } catch (const forge::GitError& error) {
    if (trigger.will_retry) throw;
    validation.review.problem = error.what();
    validation.may_recover = true;
  } catch (const forge::Denial& denial) {
    if (trigger.will_retry) throw;
    validation.review.problem = denial.what();
    validation.may_recover = true;
  }
  return validation;
}

}  // namespace upgate::server
