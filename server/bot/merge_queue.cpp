// Answers a merge queue, which asks for every required status again on a commit of its own.
#include "dashboards/markdown/markup.hpp"
#include "forge/pins/pins.hpp"
#include "server/bot/pull_sync.hpp"
#include "system/files.hpp"
#include "util/text.hpp"

namespace upgate::server {

QueueEntry read_queue_entry(const Context& context, forge::GitHubClient& github,
                            const Trigger& trigger, const core::Sides<std::string>& commits) {
  const auto& pull = trigger.pull;
  QueueEntry entry{commits.candidate};
  try {
    const system::ScratchFolder scratch(context.data / "clones");
    const auto clone =
        forge::Clone::partial(scratch.path() / "repository", pull.clone_url, "blob:none",
                              github.git_settings(pull.repository, pull.clone_url));
    const auto config = core::parse_config(forge::config_at(clone, clone.fetch_branch(pull.base)),
                                           "upgate.toml", context.file.config);
    clone.fetch({commits.baseline, commits.candidate}, false);
    const auto changes = forge::find_moves(
        clone, commits, config.pins,
        forge::server_fetch_policy(scratch.path(), pull.clone_url, trigger.will_retry));
    entry.pins = util::map(changes.moved, core::digest_of);
    entry.problem = forge::lost_pin_problem(changes);
  } catch (const util::InputError& error) {
    entry.problem = error.what();
  } catch (const forge::GitError& error) {
    if (trigger.will_retry) throw;
    entry.problem = error.what();
  }
  return entry;
}

std::vector<forge::Update> queue_updates(const core::Review& review, const PullDisplay& shown,
                                         QueueEntry& entry) {
  const bool is_validated = std::ranges::all_of(
      entry.pins, [&](auto& pin) { return util::has(review.outcomes, pin, &core::Outcome::pin); });
  const auto problem =
      is_validated
          ? entry.problem
          : "the queue moves other pins than were tested. Update the branch, or ask for 'run ci'";
  auto statuses = shown.statuses;
  statuses.try_emplace("upgate");
  std::vector<forge::Update> updates;
  for (auto& [context, status] : statuses) {
    if (!problem.empty() || entry.pins.empty()) {
      const auto text = problem.empty() ? "No oneDNN pin moved" : "Not validated: " + problem;
      status = {forge::Update::status, context,
                dashboards::one_line(text, forge::Update::longest_description), "",
                problem.empty() ? "success" : "error"};
    }
    status.commit = entry.commit;
    updates.push_back(status);
  }
  if (!util::has(updates, "pending", &forge::Update::state)) entry = {};
  return updates;
}

}  // namespace upgate::server
