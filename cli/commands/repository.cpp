// `pins` and `compare --repo`, which work on a framework's clone, with no server and no forge.

#include <algorithm>

#include "analysis/verdict/review.hpp"
#include "cli/commands/compare.hpp"
#include "cli/config.hpp"
#include "core/report/json.hpp"
#include "core/report/privacy.hpp"
#include "dashboards/terminal/report.hpp"
#include "forge/pins/pins.hpp"
#include "forge/policy/pending_review.hpp"
#include "runners/compare/contenders.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::cli {
namespace {

fs::path scratch_path() { return fs::temp_directory_path() / ("upgate-" + util::random_secret()); }

forge::Clone clone_in(const std::string& folder) {
  try {
    if (!fs::is_directory(folder)) throw forge::GitError("there is no such folder");
    const forge::Clone given(fs::absolute(folder));
    (void)given.git({"rev-parse", "--git-dir"});
    const auto root = given.try_git({"rev-parse", "--show-toplevel"});
    return root.empty() ? given : forge::Clone(root);
  } catch (const forge::GitError& error) {
    throw util::InputError("cannot use --repo '{}': {}. Name a git clone.", folder, error.what());
  }
}

// A pull request, as two refs of a clone.
class LocalChange {
 public:
  LocalChange(const std::string& folder, const core::Sides<std::string>& refs,
              const std::optional<std::string>& config_file)
      : clone(clone_in(folder)), tips{commit_of(refs.baseline), commit_of(refs.candidate)} {
    // The configuration comes from the base, so that a pull request cannot choose how it is judged.
    if (config_file) {
      config = load_config(config_file);
    } else if (const auto text = forge::config_at(clone, tips.baseline); !text.empty()) {
      config = core::parse_config(text, fs::proximate(clone.folder() / "upgate.toml"));
    }
    const auto fork = clone.try_git({"merge-base", tips.baseline, tips.candidate});
    if (fork.empty())
      throw util::InputError(
          "'{}' and '{}' have no commit in common. In a shallow clone, run: git fetch --unshallow",
          refs.baseline, refs.candidate);
    forge::check_patterns(clone, tips, config.pins);
    changes = forge::find_moves(clone, {fork, tips.candidate}, config.pins, fetch_policy());
  }

  [[nodiscard]] forge::FetchPolicy fetch_policy() const {
    const auto url = clone.try_git({"config", "remote.origin.url"});
    return {scratch_.path(), url.empty() ? clone.folder().string() : url,
            [](const std::string& other, bool is_expected) {
              return is_expected || other.starts_with('/') || other.starts_with("file://") ? other
                                                                                           : "";
            }};
  }

  // The ref's branch name, without the remote; empty for a tag or a commit.
  [[nodiscard]] std::string branch_of(const std::string& ref) const {
    auto parts = util::split(
        clone.try_git({"rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", ref}),
        '/');
    if (parts.size() < 3 || (parts[1] != "heads" && parts[1] != "remotes")) return {};
    parts.erase(parts.begin(), parts.begin() + (parts[1] == "heads" ? 2 : 3));
    return util::join(parts, "/");
  }

  [[nodiscard]] forge::BranchContext branch_context(const std::string& base_ref) const {
    const auto& named = config.branches.main_branch;
    const auto refs = named.empty()
                          ? util::words("origin/HEAD origin/main origin/master main master")
                          : std::vector{"origin/" + named, named};
    const auto* found =
        util::find_if(refs, [&](auto& ref) { return !clone.commit_of(ref).empty(); });
    const auto main = found == nullptr ? "" : *found;
    return {branch_of(base_ref), main.empty() ? "the main branch" : branch_of(main), [this, main] {
              if (main.empty()) throw forge::GitError("the clone does not have the main branch");
              return forge::find_pins(clone, clone.commit_of(main), config.pins, fetch_policy());
            }};
  }

  // Refuses outputs that would overwrite the work tree's configuration or a file with a pin.
  void protect_files(const OutputFiles& outputs) const {
    outputs.protect(config);
    Strings files{clone.folder() / "upgate.toml"};
    for (const auto& move : changes.moved) files.push_back(clone.folder() / move.candidate.file);
    for (const auto& pin : changes.kept) files.push_back(clone.folder() / pin.file);
    outputs.protect(files);
  }

  forge::Clone clone;
  core::Sides<std::string> tips;
  core::Config config;
  core::PinChanges changes;

 private:
  [[nodiscard]] std::string commit_of(const std::string& ref) const {
    if (auto commit = clone.commit_of(ref); !commit.empty()) return commit;
    throw util::InputError(
        "{} has no branch, tag or commit '{}'. {}", clone.folder().string(), ref,
        clone.commit_of("origin/" + ref).empty() ? "Fetch it first." : "Write origin/" + ref + ".");
  }

  system::ScratchFolder scratch_{scratch_path()};
};

std::vector<core::Move> chosen_moves(const std::vector<core::Move>& moved, const std::string& pin) {
  if (pin.empty()) return moved;
  auto chosen = util::filter(
      moved, [&](auto& move) { return move.candidate.name == pin || move.candidate.file == pin; });
  if (!chosen.empty()) return chosen;
  const auto names = util::join(moved, ", ", [](auto& move) { return move.candidate.name; });
  throw util::InputError("no pin '{}' has moved. Those that have: {}.", pin,
                         moved.empty() ? "none" : names);
}

// Keeps the pins that suit --target, as one job of a CI matrix needs. Returns the pins left out.
std::vector<core::NotTested> keep_for_target(std::vector<core::Move>& moves,
                                             const CompareArguments& arguments,
                                             const core::Config& config) {
  const auto target = core::find_target(arguments.target, config.targets);
  std::vector<core::NotTested> left_out;
  std::erase_if(moves, [&](const core::Move& move) {
    const auto& pin = move.candidate;
    if (!arguments.pin.empty() || suits(pin, target)) return false;
    left_out.push_back({pin.name, "it is for " + pin.architecture});
    return true;
  });
  for (auto& move : moves) move.candidate.targets = {target.name};
  return left_out;
}

// Fills in from [pull-requests] whatever no flag has set.
CompareArguments with_defaults(CompareArguments arguments, const core::Submission& run) {
  if (arguments.workloads.empty() && arguments.cases.empty() && arguments.command.run.empty()) {
    arguments.workloads = run.workloads;
    arguments.cases = run.cases;
  }
  if (arguments.isa.empty()) arguments.isa = run.isa;
  arguments.threads = run.threads;
  if (!arguments.has_budget && run.budget) arguments.budget = run.budget->count();
  if (arguments.exploring == 0 && run.exploring) arguments.exploring = run.exploring->count();
  arguments.no_timing = arguments.no_timing || (!run.is_timed && !arguments.has_budget);
  arguments.has_budget = arguments.has_budget || run.budget;
  return arguments;
}

// Any workload file may be private, since the file itself can say so.
bool may_be_private(const Strings& chosen, const core::Config& config) {
  return std::ranges::any_of(config.workloads,
                             [](auto& entry) { return entry.is_private || !entry.command; }) ||
         !std::ranges::all_of(chosen, [](auto& name) { return workloads::is_built_in(name); });
}

// Fits the arguments to the move and the target. The patches are written into `patches`.
runners::Comparison comparison_for(const LocalChange& change, const core::Move& move,
                                   const std::string& target, CompareArguments& arguments,
                                   const system::ScratchFolder& patches) {
  const auto found = core::find_target(target, change.config.targets);
  const bool is_arm = found.architecture == core::aarch64;
  const auto& run = change.config.pull_requests.run;
  if (is_arm && (!arguments.has_target || arguments.isa == run.isa)) arguments.isa.clear();
  arguments.target = target;
  for (const auto which : core::both) arguments.specs[which] = move[which].spec;
  auto comparison = comparison_of(arguments, change.config);
  comparison.versions =
      forge::reproducer_arguments(arguments.repository.value_or("."), change.tips, move);
  // Reproducers must not name the work tree's upgate.toml, which is the pull request's version.
  // They use --repo, which finds the base's version.
  if (!comparison.versions.empty() && !arguments.config) comparison.policy.file.clear();
  for (const auto which : core::both) {
    auto& spec = comparison.specs[which];
    if (spec.source != core::Source::git) continue;
    spec.cmake_options.insert(spec.cmake_options.begin(), run.cmake_options.begin(),
                              run.cmake_options.end());
    runners::add_pin_options(move[which].options, found, spec);
    if (is_arm && spec.acl.empty()) spec.acl = move[which].acl;
    runners::attach(move[which].patches, patches.path() / name_of(which), spec);
  }
  return comparison;
}

std::vector<core::Report> run_trial(const LocalChange& change, const core::Move& move,
                                    const std::string& target, CompareArguments arguments) {
  const system::ScratchFolder patches(scratch_path());
  return run_sweep(comparison_for(change, move, target, arguments, patches), arguments).reports;
}

// Builds the head's pins as a later comparison will need them for its baseline.
int prepare_pins(const LocalChange& change, const CompareArguments& given, const Strings& usual) {
  const auto pins = forge::find_pins(change.clone, change.tips.candidate, change.config.pins,
                                     change.fetch_policy());
  auto moves = util::map(pins, [](const core::Pin& pin) { return core::Move{pin, pin}; });
  if (moves.empty())
    throw util::InputError("{} has no oneDNN pin to build. 'upgate pins' shows what is found.",
                           given.specs.candidate);
  if (given.has_target) keep_for_target(moves, given, change.config);
  if (moves.empty()) print("No oneDNN pin is for this target.\n");
  bool are_built = true;
  for (const auto& move : moves) {
    for (const auto& target : targets_for(move, usual, change.config.targets)) {
      auto problem = obstacle_of(move);
      if (problem.empty()) {
        auto arguments = given;
        const system::ScratchFolder patches(scratch_path());
        const auto fault = with_progress(
            [](auto&&... inputs) { return runners::Contenders(inputs...).facts().baseline.fault; },
            comparison_for(change, move, target, arguments, patches));
        if (fault) problem = fault->summary;
      }
      are_built = are_built && problem.empty();
      print(util::printable(fmt::format("{} for {}: {}\n", move.candidate.text(), target,
                                        problem.empty() ? "in the cache" : problem)));
    }
  }
  return exit_code(are_built ? core::Verdict::pass : core::Verdict::fail);
}

}  // namespace

int show_pins(const PinsArguments& arguments) {
  const Output output(arguments.json);
  const LocalChange change(arguments.repository, arguments.refs, arguments.config);
  change.protect_files(OutputFiles({{"--json", arguments.json}}));
  output.write(dashboards::terminal_text(change.changes), core::to_json(change.changes));
  return 0;
}

int compare_in_repository(const CompareArguments& given) {
  const Output output(given.json);
  const ReviewFiles files(given.markdown, given.html, given.shows_private);
  const LocalChange change(given.repository.value_or("."), given.specs, given.config);
  const auto& config = change.config;
  const auto arguments = with_defaults(given, config.pull_requests.run);
  // Each job checks the outputs too, but they are written even if no job runs.
  const auto outputs = outputs_of(arguments);
  change.protect_files(outputs);
  protect_inputs(outputs, arguments);
  auto usual = config.pull_requests.run.targets;
  if (usual.empty()) usual = {given.target};
  if (given.only_prepares) return prepare_pins(change, arguments, usual);
  auto moves = chosen_moves(change.changes.moved, given.pin);
  const auto left_out =
      given.has_target ? keep_for_target(moves, given, config) : std::vector<core::NotTested>{};

  auto plan = with_progress([&](const installs::Cache& cache, util::Progress& progress) {
    const auto claim = cache.claim(installs::Area::repositories, "history",
                                   system::FileLock::Mode::exclusive, progress);
    if (!moves.empty()) progress.begin("Checking the branch policy");
    forge::CommitHistory history(claim.folder);
    return forge::prepare_review(moves, config, usual, change.branch_context(given.specs.baseline),
                                 history, core::obstacle_of);
  });
  auto& review = plan.review;
  util::append(review.not_tested, left_out);
  review.problem = forge::lost_pin_problem(change.changes);
  review.commit = change.tips.candidate;
  const auto planned = std::exchange(review.outcomes, {});
  auto outcome = planned.begin();
  for (const auto& trial : plan.comparisons) {
    for (const auto& target : trial.targets) {
      auto common = *outcome++;
      try {
        if (common.obstacle.empty())
          add_outcomes(review, common, run_trial(change, trial.move, target, arguments));
      } catch (const std::runtime_error& error) {
        // An error in one job must not lose the reports of the other jobs.
        if (planned.size() == 1) throw;
        common.obstacle = installs::with_remedy(error);
        common.is_obstacle_private = may_be_private(arguments.workloads, config);
      }
      if (!common.obstacle.empty()) review.outcomes.push_back(common);
    }
  }
  analysis::judge(review);
  if (arguments.for_public) review = core::public_part(std::move(review));
  output.write(review,
               {core::json_of_review(review, change.changes),
                config_path(given.config.value_or(change.clone.folder() / "upgate.toml"))},
               given.is_full);
  files.write(review);
  return exit_code(review.verdict.value_or(core::Verdict::undecided));
}

}  // namespace upgate::cli
