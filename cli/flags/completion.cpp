// Answers the shell completion scripts in packaging/. If it offers nothing, they offer file names.
#include "cli/flags/common.hpp"
#include "cli/output.hpp"
#include "core/config/target.hpp"
#include "server/service.hpp"

namespace upgate::cli {
namespace {

Strings values_of(const std::string& flag) {
  if (flag == "--workload") return {"kernels", "resnet50", "bert", "llm"};
  if (flag == "--scope") return {server::scope_names.begin(), server::scope_names.end()};
  if (flag == "--target") return core::target_names({});
  return {};
}

// `typed` are the words before the one that is being completed.
Strings choices_after(const CLI::App& upgate, const Strings& typed, const std::string& start) {
  const auto* app = &upgate;
  const CLI::Option* open = nullptr;  // a flag that waits for its value
  for (const auto& word : typed) {
    if (std::exchange(open, nullptr) != nullptr) continue;
    if (word == "--") return {};
    const auto* flag = word.starts_with('-') ? app->get_option_no_throw(word) : nullptr;
    if (flag != nullptr && flag->get_expected_max() > 0) open = flag;
    for (const auto* command : commands_of(*app)) {
      if (command->get_name() == word) app = command;
    }
  }
  if (open != nullptr) return values_of(open->get_name());
  auto choices = util::map(commands_of(*app), &CLI::App::get_name);
  bool takes_spec = false;
  for (const auto* option : app->get_options()) {
    if (start.starts_with('-') && option->nonpositional()) choices.push_back(option->get_name());
    takes_spec = takes_spec || option->get_type_name() == "SPEC" || option->get_name() == "SPEC";
  }
  // A spec may also be a folder, so suites are offered only once a letter is typed.
  if (takes_spec && !start.empty())
    util::append(choices, {"debian:bullseye", "debian:bookworm", "debian:trixie", "debian:sid"});
  return choices;
}

}  // namespace

void add_complete(CLI::App& upgate, Chosen& chosen) {
  const auto complete = [&upgate](const std::string& line) {
    auto typed = util::split(line, '\n');
    const auto start = typed.back();
    typed.pop_back();
    for (const auto& choice : choices_after(upgate, typed, start)) {
      if (choice.starts_with(start)) print(choice + '\n');
    }
    return 0;
  };
  auto [app, line] =
      add_command<std::string>(upgate, "complete", "Complete a word", complete, chosen);
  app.group("")->add_option("--words", line, "The command line so far, with a word on each line");
}

}  // namespace upgate::cli
