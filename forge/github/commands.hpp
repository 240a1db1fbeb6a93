#pragma once
#include <string>
#include <vector>

namespace upgate::forge {

// What a comment asks of the bot.
struct BotCommand {
  enum Verb { run, cancel, add, accept, help, mistake, bisect } verb{};
  std::vector<std::string> names;  // jobs, where none is all; labels; or findings
  std::string text;                // accept's reason; or, in upgate's own words, what is wrong
};

// Each line that starts with @NAME, outside quotes, lists, code and HTML.
[[nodiscard]] std::vector<BotCommand> commands_in(const std::string& comment,
                                                  const std::string& name);

// As Markdown.
[[nodiscard]] std::string help_text(const std::string& name);

}  // namespace upgate::forge
