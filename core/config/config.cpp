#include "core/config/config.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/config/values.hpp"
#include "core/versions/spec.hpp"
#include "util/aliases.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::core {
namespace config {
namespace {

// Commands run without a shell. A line with shell syntax is refused, since it would silently do
// something other than what was meant.
Command::Arguments arguments_of(const toml::node& node) {
  constexpr auto form = R"(a list such as ["python3", "bench.py", "--batch=1"])";
  Command::Arguments arguments;
  if (const auto* list = node.as_array()) {
    for (const auto& argument : *list) {
      if (!argument.is_string()) refuse(node, fmt::format("expected {}, all in quotes.", form));
      arguments.push_back(argument.value_or(std::string()));
    }
  } else if (const auto line = node.value_or(std::string());
             line.find_first_of("\"'`$|&;<>*?~\\\n") == std::string::npos) {
    arguments = util::words(line);
  }
  if (arguments.empty() || arguments[0].empty() || util::contains(arguments[0], "=")) {
    refuse(node, fmt::format("expected {}. No shell reads it: for pipes and the like, write "
                             R"(["sh", "-c", "..."], and set variables with 'environment'.)",
                             form));
  }
  return arguments;
}

std::vector<Command::Arguments> steps_of(const toml::node& node) {
  const auto* list = node.as_array();
  if (list == nullptr || !list->is_homogeneous(toml::node_type::array)) return {arguments_of(node)};
  return util::map(*list, arguments_of);
}

std::map<std::string, std::string> environment_of(const toml::node& node) {
  constexpr auto form = R"(expected names with text in quotes, such as { MODE = "fast" }.)";
  if (!node.is_table()) refuse(node, form);
  std::map<std::string, std::string> variables;
  for (const auto& [name, value] : *node.as_table()) {
    if (!util::is_word(name, "_") || !(value.is_string() || value.is_integer()))
      refuse(value, form);
    variables[std::string(name)] = value.value_or(std::to_string(value.value_or(std::int64_t{})));
  }
  return variables;
}

DynamicDims dims_of(const toml::node& node) {
  constexpr auto form = "expected sizes such as { batch = 1, sequence = 128 }.";
  if (!node.is_table()) refuse(node, form);
  DynamicDims dims;
  for (const auto& [name, value] : *node.as_table()) {
    if (!value.is_integer() || value.value_or(0) < 1) refuse(value, form);
    dims[std::string(name)] = value.value_or(0);
  }
  return dims;
}

double tolerance_of(const toml::node& node) {
  const double share = node.value_or(-1.0);
  if (std::isnan(share) || share < 0 || share > 1)
    refuse(node, "expected a number from 0 to 1, such as 1e-4.");
  return share;
}

Declaration read_declaration(const toml::node& node, const fs::path& folder) {
  const auto path_of = [&](const toml::node& value) {
    return (folder / text_of(value)).lexically_normal().string();
  };
  Declaration entry;
  Command command{.directory = folder};
  bool has_command_keys = false;
  Keys keys{{"command", into(command.run, arguments_of)},
            {"build", into(command.build, steps_of)},
            {"environment", into(command.environment, environment_of)},
            {"directory", into(command.directory, path_of)},
            {"reads", each_entry([&](auto& value) { command.reads.push_back(path_of(value)); })},
            {"timeout", into(command.timeout, seconds_of)},
            {"timed", into(command.is_timed, flag_of)},
            {"metric", into(command.metric, checked(metric_pattern))},
            {"requirements", into(command.requirements, list_of(checked(requirement)))},
            {"output", into(command.output, text_of)},
            {"tolerance", into(command.tolerance, tolerance_of)},
            {"higher-is-better", into(command.higher_is_better, flag_of)},
            {"benchmark-json", into(command.benchmark_json, text_of)}};
  for (auto& key : keys) {
    key.second = [&has_command_keys, read = key.second](const toml::node& value) {
      has_command_keys = true;
      read(value);
    };
  }
  keys.insert(keys.begin(), {{"name", into(entry.name, name_in)},
                             {"private", into(entry.is_private, flag_of)},
                             {"labels", into(entry.labels, labels_of)},
                             {"file", into(entry.file, path_of)},
                             {"dims", into(entry.dims, dims_of)}});
  read_table(node, keys);

  if (entry.name.empty()) refuse(node, "a [[workload]] needs a 'name'.");
  if (!entry.file.empty() && !has_command_keys) return entry;
  if (!entry.file.empty() || !entry.dims.empty() || (command.run.empty() && command.build.empty()))
    refuse(node, "a [[workload]] needs either a 'file', or a 'command' or 'build' with its keys.");
  if (!command.metric.empty() && !command.benchmark_json.empty())
    refuse(node, "a [[workload]] has a 'metric' or a 'benchmark-json'. Keep one.");
  if (command.higher_is_better && command.metric.empty())
    refuse(node, "'higher-is-better' needs a 'metric'.");
  if (!command.output.empty() && command.run.empty()) refuse(node, "'output' needs a 'command'.");
  command.is_timed = command.is_timed && !command.run.empty();
  entry.command = command;
  return entry;
}

void declare(std::vector<Declaration>& declared, const toml::node& node, const std::string& file) {
  auto entry = read_declaration(node, fs::path(file).parent_path());
  if (find_declaration(declared, entry.name) != nullptr)
    refuse(node, fmt::format("two workloads are named '{}'. Rename one.", entry.name));
  // If several workloads name one file and any of them is private, all of them are.
  for (auto& old : declared) {
    if (!entry.file.empty() && old.file == entry.file)
      old.is_private = entry.is_private = old.is_private || entry.is_private;
  }
  declared.push_back(std::move(entry));
}

void read_tables(const toml::table& table, const std::string& file, Config& parsed) {
  const toml::node* service = nullptr;  // read last, since it names targets
  auto keys = policy_keys(parsed.policy);
  util::append(
      keys, {{"workload", each_entry([&](auto& node) { declare(parsed.workloads, node, file); })},
             {"target", each_entry([&](auto& node) { define_target(parsed.targets, node); })},
             {"pin", each_entry([&](auto& node) { parsed.pins.push_back(read_pin(node)); })},
             {"branches", [&](auto& node) { read_branches(parsed.branches, node); }},
             {"pull-requests", [&](auto& node) { read_pull_requests(parsed.pull_requests, node); }},
             {"nightly", each_entry([&](auto& node) { add_nightly(parsed.nightlies, node); })},
             {"github", into(parsed.github, read_github)},
             {"service", [&](const toml::node& node) { service = &node; }}});
  read_table(table, keys);
  if (service != nullptr) read_service(parsed.service, parsed.targets, *service);
}

}  // namespace
}  // namespace config

std::string metric_pattern(const std::string& typed) {
  if (typed == "{}" || !util::contains(typed, "{}") || typed.find("{}") != typed.rfind("{}"))
    throw util::InputError(R"(expected the text around the number, with one {} in its place, such )"
                           R"(as "latency: {} ms". It is no regular expression.)");
  return typed;
}

const Declaration* find_declaration(const std::vector<Declaration>& declared,
                                    std::string_view name) {
  return util::find(declared, util::lower(util::trim(name)),
                    [](auto& entry) { return util::lower(entry.name); });
}

Config parse_config(std::string_view text, const std::string& file, const Config& amended) {
  Config parsed{.policy = amended.policy,
                .pins = amended.pins,
                .branches = amended.branches,
                .pull_requests = amended.pull_requests};
  parsed.policy.file = file;
  try {
    config::read_tables(config::parse_toml(text), file, parsed);
  } catch (const config::Mistake& mistake) {
    throw util::InputError("{}, line {}: {}", file, mistake.line, mistake.message);
  }
  return parsed;
}

}  // namespace upgate::core
