#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/config.hpp"
#include "cli/output.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/privacy.hpp"
#include "core/text.hpp"
#include "dashboards/progress.hpp"
#include "dashboards/terminal.hpp"
#include "runners/calibration.hpp"
#include "workloads/choice.hpp"

namespace upgate::cli {
namespace {

constexpr std::size_t largest_sweep = 64;

bool is_empty(const GitArguments& git) {
  return git.cmake_options.empty() && git.patches.empty() && git.acl.empty();
}

core::Sides<core::Spec> specs_of(const CompareArguments& arguments) {
  core::Sides<core::Spec> specs;
  bool any_built = false;
  for (const auto which : core::both) {
    auto& spec = specs[which] = core::parse_spec(arguments.specs[which]);
    if (spec.source == core::Source::git) {
      any_built = true;
      for (const auto& git : {arguments.git_for_both, arguments.git[which]}) {
        std::ranges::copy(git.cmake_options, std::back_inserter(spec.cmake_options));
        std::ranges::copy(git.patches, std::back_inserter(spec.patches));
        if (!git.acl.empty()) spec.acl = git.acl;
      }
    } else if (!is_empty(arguments.git[which])) {
      throw core::InputError(fmt::format(
          "the {} {} is already built, so it takes no CMake option, patch or ACL. Use a git: spec.",
          name_of(which), spec.text()));
    }
  }
  if (!any_built && !is_empty(arguments.git_for_both)) {
    throw core::InputError(
        "--cmake-option, --patch and --acl are for git: specs, and neither version is one.");
  }
  return specs;
}

runners::Comparison comparison_of(const CompareArguments& arguments) {
  using Seconds = runners::Comparison::Seconds;
  const auto config = load_config(arguments.config);
  runners::Comparison comparison{.specs = specs_of(arguments),
                                 .target = core::find_target(arguments.target, config.targets).name,
                                 .threads = arguments.threads,
                                 .isa = core::lower(core::trim(arguments.isa)),
                                 .budget = Seconds(arguments.budget),
                                 .timeout = Seconds(arguments.timeout),
                                 .policy = config.policy,
                                 .targets = config.targets};
  if (arguments.sandbox) comparison.confinement = {.memory = config.service.memory};
  if (arguments.no_timing || arguments.api_only) comparison.budget.reset();
  for (const auto& line : arguments.cases) comparison.cases.push_back(core::parse_case(line));

  const bool chosen =
      arguments.api_only || !arguments.workloads.empty() || !arguments.cases.empty();
  for (const auto& name :
       chosen ? arguments.workloads : workloads::default_names(config.workloads)) {
    auto workload = workloads::choose(name, config.workloads, parse_dims(arguments.dims));
    require_cases(workload);
    if (std::ranges::count(comparison.workloads, workload.id, &core::Workload::id) > 0) continue;
    comparison.workloads.push_back(std::move(workload));
  }
  return comparison;
}

// Each once, in the user's order; `usual` if there are none.
template <class Value>
std::vector<Value> distinct(const std::vector<Value>& values, const Value& usual) {
  std::vector<Value> kept;
  for (const auto& value : values) {
    if (std::ranges::count(kept, value) == 0) kept.push_back(value);
    if (kept.size() > largest_sweep) break;
  }
  return kept.empty() ? std::vector{usual} : kept;
}

// The progress display is gone before the result is written.
template <class Work>
auto with_progress(const Work& work) {
  dashboards::ProgressDisplay progress(std::cerr, terminal_columns(STDERR_FILENO));
  return work(installs::Cache(installs::Cache::default_root()), progress);
}

template <class Outcome>
int show(const Outcome& outcome, const Output& output) {
  output.write(dashboards::terminal_text(outcome, output.has_colour()), core::to_json(outcome));
  return exit_code(outcome.verdict);
}

}  // namespace

int compare(const CompareArguments& arguments) {
  const auto comparison = comparison_of(arguments);
  const auto typed_isas = core::words(core::replace_all(comparison.isa, ",", " "));
  const auto isas = distinct(typed_isas, {});
  const auto thread_counts = distinct(arguments.thread_counts, arguments.threads);
  if (isas.size() * thread_counts.size() > largest_sweep) {
    throw core::InputError(fmt::format(
        "a sweep has at most {} reports. Name fewer ISAs or thread counts.", largest_sweep));
  }
  const Output output(arguments.json);
  auto sweep = with_progress([&](const auto& cache, auto& progress) {
    return runners::sweep(comparison, isas, thread_counts, cache, progress);
  });
  for (auto& report : sweep.reports) {
    if (arguments.for_public) report = core::public_part(std::move(report));
  }
  if (const auto& api = sweep.reports.front().api; api && arguments.api_only) {
    output.write(dashboards::terminal_text(*api), core::to_json(*api));
    return 0;
  }
  // The JSON's shape follows from what was typed, so that a script can count on it.
  const bool is_sweep = typed_isas.size() > 1 || arguments.thread_counts.size() > 1;
  return is_sweep ? show(sweep, output) : show(sweep.reports.front(), output);
}

int calibrate(CompareArguments arguments) {
  arguments.specs.candidate = arguments.specs.baseline;
  if (arguments.workloads.empty() && arguments.cases.empty()) arguments.workloads = {"resnet50"};
  const auto comparison = comparison_of(arguments);
  const Output output(arguments.json);
  const auto calibration = with_progress([&](const auto& cache, auto& progress) {
    return runners::calibrate(comparison, cache, progress);
  });
  output.write(dashboards::terminal_text(calibration), core::to_json(calibration));
  return exit_code(calibration.noise.empty() ? core::Verdict::undecided : core::Verdict::pass);
}

}  // namespace upgate::cli
