#include "forge/commands.hpp"

#include <cmark-gfm.h>
#include <fmt/core.h>

#include <memory>
#include <optional>

#include "core/text.hpp"

namespace upgate::forge {
namespace {

constexpr std::size_t most_commands = 20, most_names = 16;

// GitHub's own parser decides what is quoted.
std::vector<std::string> plain_lines(const std::string& comment) {
  auto text = comment;
  for (const auto& [from, to] :
       {std::pair{"\r\n", "\n"}, {"\r", "\n"}, {"\xC2\xA0", " "}, {"\xEF\xBB\xBF", ""}})
    text = core::replace_all(text, from, to);
  const auto lines = core::split(text, '\n');
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  std::vector<std::string> plain;
  bool is_in_html_quote = false;
  for (auto* node = cmark_node_first_child(document.get()); node != nullptr;
       node = cmark_node_next(node)) {
    const auto type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HTML_BLOCK) {
      const auto html = core::lower(cmark_node_get_literal(node));
      is_in_html_quote = (is_in_html_quote || core::contains(html, "<blockquote")) &&
                         !core::contains(html, "</blockquote");
    }
    // A mail's "-- " under a command makes it a heading.
    if (is_in_html_quote || (type != CMARK_NODE_PARAGRAPH && type != CMARK_NODE_HEADING)) continue;
    const auto first = cmark_node_get_start_line(node);
    // A heading's end is told one line too late.
    const auto last = type == CMARK_NODE_HEADING ? first : cmark_node_get_end_line(node);
    for (auto line = first; line <= last && line <= std::ssize(lines); ++line)
      plain.push_back(lines.at(line - 1));
  }
  return plain;
}

std::string take_word(std::string& rest) {
  const auto word = rest.substr(0, rest.find_first_of(" \t["));
  rest = core::trim(rest.substr(word.size()));
  return word;
}

std::string stripped(std::string text, std::string_view letters) {
  text.erase(text.find_last_not_of(letters) + 1);
  return text.erase(0, text.find_first_not_of(letters));
}

// "[a, b]", with or without the brackets. What follows them is talk.
std::vector<std::string> names_in(const std::string& rest) {
  std::vector<std::string> names;
  for (const auto& name :
       core::split(core::replace_all(rest.substr(0, rest.find(']')), ";", ","), ',')) {
    if (auto bare = stripped(name, " \t[\\`\"'"); !bare.empty()) names.push_back(std::move(bare));
  }
  return names;
}

Command command_of(std::string rest, const std::string& name) {
  const auto mistake = [&](const char* form) {
    return Command{Command::mistake, {}, fmt::format("Write `@{} {}`.", name, form)};
  };
  const auto verb = core::lower(stripped(take_word(rest), ".!?,:"));
  if (verb.empty() || verb == "help") return {Command::help};
  if (verb == "cancel") return {Command::cancel};
  if (verb == "run") {
    if (core::lower(stripped(take_word(rest), ".!:")) != "ci") return mistake("run ci [all]");
    auto jobs = core::words(core::lower(core::join(names_in(stripped(rest, ".!")), " ")));
    if (jobs == std::vector<std::string>{"all"}) jobs.clear();
    return jobs.size() > most_names ? mistake("run ci [all]") : Command{Command::run, jobs};
  }
  if (verb == "add") {
    const auto labels = names_in(rest);
    return labels.empty() || labels.size() > most_names ? mistake("add [label]")
                                                        : Command{Command::add, labels};
  }
  if (verb == "accept") {
    const auto id = core::lower(stripped(take_word(rest), "`:,"));
    return id.empty() || rest.empty() ? mistake("accept FINDING REASON")
                                      : Command{Command::accept, {id}, rest};
  }
  if (verb == "bisect") {
    // An id has a hyphen, and "please" has none.
    auto ids = core::words(
        core::lower(core::replace_all(core::join(names_in(stripped(rest, ".!?")), " "), "`", " ")));
    std::erase_if(ids, [](const std::string& id) { return !core::contains(id, "-"); });
    return ids.size() > most_names ? mistake("bisect [FINDING]") : Command{Command::bisect, ids};
  }
  const auto meant =
      core::nearest(verb.substr(0, 20), core::words("run cancel add accept bisect help"));
  return {Command::mistake,
          {},
          fmt::format("That is no command. Did you mean `{0}`? See `@{1} help`.",
                      meant == "run" ? "run ci [all]" : meant, name)};
}

}  // namespace

std::vector<Command> commands_in(const std::string& comment, const std::string& name) {
  std::vector<Command> commands;
  for (const auto& line : plain_lines(comment)) {
    auto rest = core::trim(line);
    if (core::lower(stripped(take_word(rest), ",:")) != "@" + name) continue;
    if (core::lower(rest).starts_with("[bot]")) rest = core::trim(rest.substr(5));
    if (commands.size() == most_commands)
      return {{Command::mistake,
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
