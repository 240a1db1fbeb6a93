#pragma once
#include <string>
#include <vector>

#include "util/aliases.hpp"

// Parses the bot's commands out of a comment.
namespace upgate::forge {

// What a comment asks of the bot.
struct BotCommand {
  enum Verb { run, cancel, add, accept, help, mistake, bisect } verb{};
  Strings names;     // jobs (empty: all), labels or findings
  std::string text;  // the reason of `accept`, or the reply to a mistake
};

// A command is a line that starts with @NAME, outside quotes, lists, code and HTML.
[[nodiscard]] std::vector<BotCommand> commands_in(const std::string& comment,
                                                  const std::string& name);

// As Markdown.
[[nodiscard]] std::string help_text(const std::string& name);

}  // namespace upgate::forge
