#include "forge/github/commands.hpp"

#include <cmark-gfm.h>
#include <fmt/core.h>

#include <memory>

#include "util/text.hpp"

namespace upgate::forge {
namespace {

constexpr std::size_t most_commands = 20, most_names = 16;

// GitHub's own parser decides what is quoted.
Strings plain_lines(const std::string& comment) {
  const auto text = util::replace_all(
      comment, {{"\r\n", "\n"}, {"\r", "\n"}, {"\xC2\xA0", " "}, {"\xEF\xBB\xBF", ""}});
  const auto lines = util::split(text, '\n');
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  Strings plain;
  bool is_in_html_quote = false;
  for (auto* node = cmark_node_first_child(document.get()); node != nullptr;
       node = cmark_node_next(node)) {
    const auto type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HTML_BLOCK) {
      const auto html = util::lower(cmark_node_get_literal(node));
      is_in_html_quote = (is_in_html_quote || util::contains(html, "<blockquote")) &&
                         !util::contains(html, "</blockquote");
    }
    // A reply by mail may have "-- " under a command, which turns the command into a heading.
    if (is_in_html_quote || (type != CMARK_NODE_PARAGRAPH && type != CMARK_NODE_HEADING)) continue;
    const auto first = cmark_node_get_start_line(node);
    // cmark reports a heading's end one line too late.
    const auto last = type == CMARK_NODE_HEADING ? first : cmark_node_get_end_line(node);
    for (auto line = first; line <= last && line <= std::ssize(lines); ++line)
      plain.push_back(lines.at(line - 1));
  }
  return plain;
}

std::string take_word(std::string& rest) {
  const auto word = rest.substr(0, rest.find_first_of(" \t["));
  rest = util::trim(rest.substr(word.size()));
  return word;
}

std::string stripped(std::string text, std::string_view letters) {
  text.erase(text.find_last_not_of(letters) + 1);
  return text.erase(0, text.find_first_not_of(letters));
}

// Reads "[a, b]", with or without the brackets. Text after the closing bracket is ignored.
Strings names_in(const std::string& rest) {
  Strings names;
  for (const auto& name :
       util::split(util::replace_all(rest.substr(0, rest.find(']')), ";", ","), ',')) {
    if (auto bare = stripped(name, " \t[\\`\"'"); !bare.empty()) names.push_back(std::move(bare));
  }
  return names;
}

BotCommand command_of(std::string rest, const std::string& name) {
  const auto mistake = [&](const char* form) {
    return BotCommand{BotCommand::mistake, {}, fmt::format("Write `@{} {}`.", name, form)};
  };
  const auto verb = util::lower(stripped(take_word(rest), ".!?,:"));
  if (verb.empty() || verb == "help") return {BotCommand::help};
  if (verb == "cancel") return {BotCommand::cancel};
  if (verb == "run") {
    if (util::lower(stripped(take_word(rest), ".!:")) != "ci") return mistake("run ci [all]");
    auto jobs = util::words(util::lower(util::join(names_in(stripped(rest, ".!")), " ")));
    if (jobs == Strings{"all"}) jobs.clear();
    return jobs.size() > most_names ? mistake("run ci [all]") : BotCommand{BotCommand::run, jobs};
  }
  if (verb == "add") {
    const auto labels = names_in(rest);
    return labels.empty() || labels.size() > most_names ? mistake("add [label]")
                                                        : BotCommand{BotCommand::add, labels};
  }
  if (verb == "accept") {
    const auto id = util::lower(stripped(take_word(rest), "`:,"));
    return id.empty() || rest.empty() ? mistake("accept FINDING REASON")
                                      : BotCommand{BotCommand::accept, {id}, rest};
  }
  if (verb == "bisect") {
    // Every id has a hyphen, so words such as "please" are ignored.
    auto ids = util::words(
        util::lower(util::replace_all(util::join(names_in(stripped(rest, ".!?")), " "), "`", " ")));
    std::erase_if(ids, [](const std::string& id) { return !util::contains(id, "-"); });
    return ids.size() > most_names ? mistake("bisect [FINDING]")
                                   : BotCommand{BotCommand::bisect, ids};
  }
  const auto meant =
      util::nearest(verb.substr(0, 20), util::words("run cancel add accept bisect help"));
  return {BotCommand::mistake,
          {},
          fmt::format("That is no command. Did you mean `{0}`? See `@{1} help`.",
                      meant == "run" ? "run ci [all]" : meant, name)};
}

}  // namespace

std::vector<BotCommand> commands_in(const std::string& comment, const std::string& name) {
  std::vector<BotCommand> commands;
  for (const auto& line : plain_lines(comment)) {
    auto rest = util::trim(line);
    if (util::lower(stripped(take_word(rest), ",:")) != "@" + name) continue;
    if (util::lower(rest).starts_with("[bot]")) rest = util::trim(rest.substr(5));
    if (commands.size() == most_commands)
      return {{BotCommand::mistake,
               {},
               fmt::format("A comment takes at most {} commands.", most_commands)}};
    commands.push_back(command_of(rest, name));
  }
  return commands;
}

std::string help_text(const std::string& name) {
  return fmt::format(R"(Start a line with one of these:

| command | does | who may |
|---|---|---|
| `@{0} run ci [all]` | validates the pins anew | the author, and those with write permission |
| `@{0} run ci [job1, job2]` | runs those jobs again | the same |
| `@{0} cancel` | ends the open jobs | the same |
| `@{0} bisect [FINDING]` | finds the commits behind what blocks, or behind those findings | the same |
| `@{0} add [label]` | adds labels | the same; the author only some |
| `@{0} accept FINDING REASON` | lets a finding pass, by its id, while the pin stays | those with write permission |)",
                     name);
}

}  // namespace upgate::forge
