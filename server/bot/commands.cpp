// The bot's commands: who may give each, and what it does.
#include <fmt/core.h>

#include <algorithm>

#include "dashboards/markdown/markup.hpp"
#include "forge/github/commands.hpp"
#include "server/bot/pull_sync.hpp"
#include "system/log.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {
using forge::BotCommand;

std::string listed(Strings names) {
  constexpr std::size_t most_listed = 10;
  const bool has_more = names.size() > most_listed;
  names.resize(std::min(names.size(), most_listed));
  for (auto& name : names) name = dashboards::code(name, 80);
  return names.empty() ? "none" : util::join(names, ", ") + (has_more ? " and more" : "");
}

// Each command returns its reply in Markdown, or nothing if the pull request shows the effect.
struct CommandHandler {
  PullSync& sync;
  const std::string &login, &bot_name;
  bool is_writer, is_author;

  // Limits users without write permission, who could otherwise use up the bot's rate limit.
  bool spend_allowance(const BotCommand& command) {
    constexpr std::int64_t hour = 3'600'000;
    if (is_writer) return true;
    const std::size_t most = is_author ? 30 : 10;
    const auto cost = is_author && command.verb == BotCommand::add ? command.names.size() : 1;
    auto& times = is_author ? sync.state.writes_for_author : sync.state.writes_for_others;
    const auto now = db::now().time_since_epoch().count();
    std::erase_if(times, [&](auto time) { return now - time > hour; });
    if (times.size() + cost > most) return false;
    times.insert(times.end(), cost, now);
    return true;
  }

  std::string run_command(const BotCommand& command) {
    if (command.verb == BotCommand::help) return forge::help_text(bot_name);
    if (command.verb == BotCommand::mistake) return command.text;
    if (command.verb == BotCommand::accept && !is_writer)
      return "Only those with write permission can accept a finding.";
    if (!is_writer && !is_author)
      return "Only this pull request's author and those with write permission can do that.";
    if (command.verb == BotCommand::add) return add(command.names);
    if (command.verb == BotCommand::cancel) return cancel();
    if (!sync.pull.is_open) return "This pull request is closed.";
    if (command.verb == BotCommand::bisect) return bisect(command.names);
    return command.verb == BotCommand::run ? run(command.names)
                                           : accept(command.names[0], command.text);
  }

  std::string cancel() {
    if (!sync.is_running()) return "Nothing is running.";
    sync.cancel();
    sync.restore_failures();
    return {};
  }

  std::string run(const Strings& jobs) {
    const auto& outcomes = sync.validation.review.outcomes;
    std::vector<std::size_t> chosen;
    for (const auto& typed : jobs) {
      const auto before = chosen.size();
      const auto normal = [](const std::string& name) { return util::replace_all(name, "_", "-"); };
      Strings names;
      for (const auto& outcome : outcomes) {
        if (normal(outcome.name) == normal(typed) || outcome.target == normal(typed))
          chosen.push_back(names.size());
        names.push_back(outcome.name);
      }
      if (chosen.size() == before)
        return fmt::format("There is no job {}. The jobs: {}.", listed({typed}), listed(names));
    }
    if (chosen.empty() || std::ranges::any_of(chosen, [&](auto index) {
          return sync.validation.comparisons[index] == 0;
        }))
      return run_all();
    try {
      sync.rerun(chosen, login);
      return {};
    } catch (const db::Conflict&) {
      return fmt::format("These jobs ran too often. Write `@{} run ci [all]`.", bot_name);
    }
  }

  std::string run_all() {
    if (is_writer) sync.approve();
    sync.validate();
    const auto& review = sync.validation.review;
    if (!review.problem.empty()) return "Not validated: " + dashboards::prose(review.problem);
    if (review.outcomes.empty()) return "This pull request moves no oneDNN pin.";
    if (sync.validation.held.empty()) return {};
    return is_writer ? "A pin that is not on the allow-list came after your comment. Look at it, "
                       "and ask again."
                     : "A pin is not on the allow-list, so only those with write permission can "
                       "start it.";
  }

  std::string bisect(const Strings& ids) {
    if (sync.is_bisecting())
      return fmt::format("A bisection is open. `@{} cancel` ends it.", bot_name);
    if (sync.bisect(ids)) return {};
    if (!sync.review().verdict)
      return "There is nothing to bisect yet. Ask again after the verdict.";
    return fmt::format(
        "There is nothing to bisect. It follows a crash, a wrong result, a hang, lost support or a "
        "slowdown, and no {} is one.",
        ids.empty() ? "new finding" : "finding with such an id");
  }

  // Labels are restricted, since a label may start other workflows, or a merge.
  std::string add(const Strings& labels) {
    constexpr std::size_t longest_label = 50;
    const auto& validation = sync.validation;
    for (const auto& label : labels) {
      if (util::has(validation.labels, util::lower(label), util::lower))
        return fmt::format("The label {} follows the verdict.", listed({label}));
      if (label.size() > longest_label) return "A label has at most 50 bytes.";
      if (!is_writer && !util::fits_any(label, validation.author_labels))
        return fmt::format("Without write permission, you can add only: {}.",
                           listed(validation.author_labels));
    }
    for (const auto& label : labels) sync.send({forge::Update::label, label});
    return {};
  }

  std::string accept(const std::string& id, const std::string& reason) {
    const auto review = sync.review();
    const auto scopes = analysis::scopes_of(review, id);
    if (scopes.empty())
      return fmt::format("Nothing that blocks has the id {}. What blocks: {}.", listed({id}),
                         listed(analysis::blocking_ids(review)));
    for (const auto& scope : scopes)
      sync.waive({id, fmt::format("{} (by {})", dashboards::one_line(reason, 300), login), scope});
    system::log(system::Level::info, "finding accepted",
                {{"repository", sync.pull.repository},
                 {"number", sync.pull.number},
                 {"finding", id},
                 {"by", login}});
    return {};
  }
};

}  // namespace

void run_commands(const forge::Event& event, const std::string& bot_name,
                  forge::GitHubClient& github, PullSync& sync) {
  if (event.is_by_bot && event.commenter == github.login()) return;
  CommandHandler handler{sync, event.commenter, bot_name,
                         forge::may_push(github, sync.pull, event.commenter),
                         event.commenter == sync.pull.author};
  Strings replies;
  for (const auto& command : forge::commands_in(event.comment, bot_name)) {
    if (!handler.spend_allowance(command)) break;
    if (const auto reply = handler.run_command(command); !reply.empty())
      util::add_once(replies, reply);
  }
  // Two bots would answer each other for ever.
  if (replies.empty() || event.is_by_bot) return;
  const auto* mention = util::is_word(event.commenter, "-_") ? "@" : "";
  sync.send({forge::Update::comment, fmt::format("reply {}", event.comment_id),
             fmt::format("{}{} {}\n", mention, event.commenter, util::join(replies, "\n\n"))});
}

}  // namespace upgate::server
