#include "cli/commands/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/config.hpp"
#include "core/report/json.hpp"
#include "core/report/privacy.hpp"
#include "dashboards/terminal/report.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/choice.hpp"

namespace upgate::cli {
namespace {

constexpr std::size_t largest_sweep = 64;

core::Sides<core::Spec> specs_of(const CompareArguments& arguments) {
  core::Sides<core::Spec> specs;
  bool any_built = false;
  for (const auto which : core::both) {
    auto& spec = specs[which] = core::parse_spec(arguments.specs[which]);
    if (spec.source == core::Source::git) {
      any_built = true;
      for (const auto& git : {arguments.git_for_both, arguments.git[which]}) {
        util::append(spec.cmake_options, git.cmake_options);
        util::append(spec.patches, git.patches);
        if (!git.acl.empty()) spec.acl = git.acl;
      }
    } else if (!arguments.git[which].is_empty()) {
      throw util::InputError(
          "the {} {} is already built, so it takes no CMake option, patch or ACL. Use a git: spec.",
          name_of(which), spec.text());
    }
  }
  if (!any_built && !arguments.git_for_both.is_empty())
    throw util::InputError(
        "--cmake-option, --patch and --acl are for git: specs, and neither version is one.");
  return specs;
}

// The values without duplicates, in the user's order; only `usual` if there are none.
template <class Value>
std::vector<Value> distinct(const std::vector<Value>& values, const Value& usual) {
  std::vector<Value> kept;
  for (const auto& value : values) {
    util::add_once(kept, value);
    if (kept.size() > largest_sweep) break;
  }
  return kept.empty() ? std::vector{usual} : kept;
}

core::Workload workload_for(const std::string& name, const CompareArguments& arguments,
                            const core::Config& config, const OutputFiles& outputs) {
  const bool is_private =
      !workloads::is_built_in(name) &&
      (arguments.is_private || workloads::is_declared_private(name, config.workloads));
  try {
    auto workload = read_workload(name, config, arguments.dims, outputs);
    workload.facts.is_private = workload.facts.is_private || is_private;
    return workload;
  } catch (const util::InputError&) {
    // The error may quote this file or any file that it includes, and we cannot tell which.
    const bool may_include = !workloads::is_built_in(name) &&
                             std::ranges::any_of(config.workloads, &core::Declaration::is_private);
    if (!arguments.for_public || (!is_private && !may_include)) throw;
    throw util::InputError("cannot read {}. Run this without --public to see why.",
                           is_private ? "the private workload '" + name + "'"
                                      : "'" + name + "', which may include a private file");
  }
}

// The script's name says more than its interpreter's.
std::string name_for(const Strings& words) {
  const auto* script = util::find_if(words, [&](const std::string& word) {
    std::error_code absent;
    return &word != words.data() && fs::is_regular_file(word, absent);
  });
  const bool is_interpreted =
      util::fits_any(fs::path(words[0]).filename(), {"python*", "sh", "bash"});
  const auto name =
      fs::path(is_interpreted && script != nullptr ? *script : words[0]).filename().string();
  return util::is_word(name, "._-") && name.size() < 64 && !workloads::is_built_in(name)
             ? name
             : "command";
}

// The command after --. Its flags are what selects it in a reproducer.
core::Workload own_command(const CompareArguments& arguments) {
  auto command = arguments.command;
  Strings flags;
  if (!command.metric.empty()) flags = {"--metric", core::metric_pattern(command.metric)};
  if (command.higher_is_better) flags.emplace_back("--higher-is-better");
  if (!command.output.empty())
    util::append(flags,
                 {"--output", command.output, "--tolerance", fmt::format("{}", command.tolerance)});
  flags.emplace_back("--");
  util::append(flags, command.run);
  if (arguments.has_timeout) command.timeout = util::Seconds(arguments.timeout);
  command.directory = fs::current_path();
  command.requirements.clear();
  const auto name = name_for(command.run);
  return {.name = name,
          .id = name,
          .facts = {.is_private = arguments.is_private, .flags = flags, .command = command}};
}

void add_command_workloads(const CompareArguments& arguments,
                           std::vector<core::Workload>& workloads) {
  const auto& typed = arguments.command;
  if (!typed.run.empty()) {
    auto own = own_command(arguments);
    if (util::has(workloads, own.id, &core::Workload::id)) own.id = own.name += "-2";
    workloads.push_back(std::move(own));
  } else if (!typed.metric.empty() || !typed.output.empty()) {
    throw util::InputError("--metric and --output are for a command. Give one after --.");
  }
  const auto required = util::map(typed.requirements, core::requirement);
  Strings flags;
  for (const auto& each : required) util::append(flags, {"--with", each});
  for (auto& workload : workloads) {
    auto& facts = workload.facts;
    if (facts.command) util::append(facts.command->requirements, required);
    if (facts.command) facts.flags.insert(facts.flags.begin(), flags.begin(), flags.end());
  }
}

}  // namespace

OutputFiles outputs_of(const CompareArguments& arguments) {
  std::vector<OutputFiles::File> files{
      {"--json", arguments.json}, {"--markdown", arguments.markdown}, {"--html", arguments.html}};
  for (const auto& file : arguments.bug_files) files.push_back({"a bug report", file});
  return OutputFiles(files);
}

void protect_inputs(const OutputFiles& outputs, const CompareArguments& arguments) {
  outputs.protect(arguments.workloads);
  outputs.protect(arguments.command.run);
  for (const auto& git : {arguments.git_for_both, arguments.git.baseline, arguments.git.candidate})
    outputs.protect(git.patches);
}

runners::Comparison comparison_of(const CompareArguments& arguments, const core::Config& config) {
  const auto specs = specs_of(arguments);
  auto comparison = comparison_without_specs(arguments, config, specs.candidate);
  comparison.specs = specs;
  return comparison;
}

runners::Comparison comparison_without_specs(const CompareArguments& arguments,
                                             const core::Config& config, const core::Spec& last) {
  if (!arguments.command.requirements.empty() &&
      (last.source != core::Source::pypi || !last.is_environment()))
    throw util::InputError("--with is for a framework's wheel, and {} is none.", last.text());
  runners::Comparison comparison{.target = core::find_target(arguments.target, config.targets).name,
                                 .threads = arguments.threads,
                                 .isa = util::lower(util::trim(arguments.isa)),
                                 .budget = util::Seconds(arguments.budget),
                                 .timeout = util::Seconds(arguments.timeout),
                                 .policy = config.policy,
                                 .targets = config.targets,
                                 .seed = arguments.seed};
  if (arguments.exploring > 0) comparison.exploring = util::Seconds(arguments.exploring);
  const auto outputs = outputs_of(arguments);
  outputs.protect(config);
  protect_inputs(outputs, arguments);
  if (arguments.is_private) refuse_named_cases(arguments.cases);
  if (arguments.sandbox) comparison.confinement = {.memory = config.service.memory};
  if (arguments.has_budget) comparison.until = runners::Comparison::Until::settled;
  if (arguments.no_timing || arguments.api_only) comparison.budget.reset();
  for (const auto& line : arguments.cases) comparison.cases.push_back(cases::parse_case(line));
  warn_of_ignored(arguments.cases);

  const bool chosen = arguments.api_only || !arguments.workloads.empty() ||
                      !arguments.cases.empty() || !arguments.command.run.empty();
  auto names = chosen ? arguments.workloads : workloads::default_names(config.workloads);
  if (!chosen && last.is_environment()) {
    std::erase_if(names, [&](const std::string& name) {
      const auto* declared = find_declaration(config.workloads, name);
      return declared == nullptr || !declared->command;
    });
  }
  if (comparison.exploring) names.emplace_back(workloads::generated_name);
  for (const auto& name : names) {
    auto workload = workload_for(name, arguments, config, outputs);
    require_cases(workload);
    if (util::has(comparison.workloads, workload.id, &core::Workload::id)) continue;
    comparison.workloads.push_back(std::move(workload));
  }
  add_command_workloads(arguments, comparison.workloads);
  return comparison;
}

core::Sweep run_sweep(const runners::Comparison& comparison, const CompareArguments& arguments) {
  const auto isas = distinct(split_lists({comparison.isa}), {});
  const auto thread_counts = distinct(arguments.thread_counts, arguments.threads);
  if (isas.size() * thread_counts.size() > largest_sweep)
    throw util::InputError("a sweep has at most {} reports. Name fewer ISAs or thread counts.",
                           largest_sweep);
  auto sweep = with_progress(runners::sweep, comparison, isas, thread_counts);
  for (auto& report : sweep.reports) {
    if (arguments.for_public) report = core::public_part(std::move(report));
  }
  return sweep;
}

int compare(const CompareArguments& arguments) {
  if (arguments.repository) return compare_in_repository(arguments);
  const auto comparison = comparison_of(arguments, load_config(arguments.config));
  const Output output(arguments.json);
  const ReviewFiles files(arguments.markdown, arguments.html, arguments.shows_private);
  auto sweep = run_sweep(comparison, arguments);
  if (const auto& api = sweep.reports.front().api; api && arguments.api_only) {
    output.write(dashboards::terminal_text(*api), core::to_json(*api));
    return 0;
  }
  // The JSON's shape follows from what was typed, so that a script can count on it.
  const bool is_sweep =
      split_lists({comparison.isa}).size() > 1 || arguments.thread_counts.size() > 1;
  const KeptReport kept{is_sweep ? core::to_json(sweep) : core::to_json(sweep.reports.front()),
                        config_path(arguments.config)};
  const auto review = core::review_of(std::move(sweep.reports));
  output.write(review, kept, arguments.is_full);
  files.write(review);
  return exit_code(sweep.verdict);
}

int calibrate(CompareArguments arguments) {
  arguments.specs.candidate = arguments.specs.baseline;
  if (arguments.workloads.empty() && arguments.cases.empty()) arguments.workloads = {"resnet50"};
  const auto comparison = comparison_of(arguments, load_config(arguments.config));
  const Output output(arguments.json);
  const auto calibration = with_progress(runners::calibrate, comparison);
  output.write(dashboards::terminal_text(calibration), core::to_json(calibration));
  return exit_code(calibration.noise.empty() ? core::Verdict::undecided : core::Verdict::pass);
}

}  // namespace upgate::cli
