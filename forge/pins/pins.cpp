#include "forge/pins/pins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/config/policy.hpp"
#include "core/versions/release.hpp"
#include "core/versions/spec.hpp"
#include "forge/pins/options.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::forge {
using core::Pin;
namespace {

bool selects(const core::PinRule& rule, const Pin& pin) {
  const auto& name = rule.name.empty() ? rule.pattern : rule.name;
  return (name.empty() || name == pin.name || util::fits_any(pin.name, {name})) &&
         (rule.file.empty() || util::fits_any(pin.file, {rule.file, rule.file + "/*"}));
}

// Returns whether the pin stays.
bool apply_rules(const std::vector<core::PinRule>& rules, const Clone& clone,
                 const std::string& commit, Pin& pin) {
  for (const auto& rule : rules) {
    if (!selects(rule, pin)) continue;
    if (rule.is_ignored) return false;
    if (!rule.targets.empty()) pin.targets = rule.targets;
    if (rule.patches.empty()) continue;
    pin.unapplied.clear();
    pin.patches.of_onednn.clear();
    // The rule has globs, since it comes from the base branch and an upgrade adds and drops
    // patches.
    for (const auto& glob : rule.patches) {
      for (const auto& path : clone.search(commit, {glob}, "^(diff|---) "))
        pin.patches.of_onednn.push_back({path, clone.read(commit, path).value_or("")});
    }
  }
  return true;
}

void check_pin(Pin& pin) {
  constexpr std::size_t largest_patches = 8U << 20U, longest_spec = 500;
  std::size_t bytes = 0;
  for (const auto* patches : {&pin.patches.of_onednn, &pin.patches.of_acl}) {
    for (const auto& patch : *patches) bytes += patch.text.size();
  }
  if (bytes > largest_patches) pin.problem = "its patches have over 8 MiB";
  if (pin.spec.empty()) return;
  try {
    const auto written = pin.spec + pin.acl;
    if (util::contains(written, "$") || written.size() > longest_spec ||
        util::printable(written) != written)
      throw util::InputError(written);
    pin.spec = core::parse_spec(pin.spec).text();
    if (!pin.acl.empty()) (void)core::parse_acl(pin.acl);
    if (bytes > 0 && !pin.spec.starts_with("git:")) pin.problem = "a package takes no patches";
  } catch (const util::InputError&) {
    pin.problem = fmt::format("'{}' names no version. Give it a [[pin]] with a pattern",
                              util::trim(pin.spec + " " + pin.acl).substr(0, longest_spec));
    pin.spec.clear();
    pin.acl.clear();
  }
}

// The pins that CMake builds: its own, and the submodules. A pin that is the same on x86-64 and on
// AArch64 is listed once, with the ACL that it has on AArch64.
std::vector<Pin> pins_with_cmake(const Clone& clone, const std::string& commit,
                                 const std::vector<Pin>& submodules) {
  const auto files = files_naming(
      clone, commit, {"*.cmake", "*.cmake.in", "*CMakeLists.txt", "*CMakeLists.txt.in"});
  const auto pins_for = [&](const std::string& architecture) {
    const auto build = read_cmake(files, architecture);
    auto pins = submodules;
    for (auto& pin : pins) pin.options = build.options;
    util::append(pins, build.pins);
    const bool has_acl = architecture == core::aarch64 && !pins.empty();
    const auto acl = !has_acl ? "" : build.acl.empty() ? acl_in_scripts(clone, commit) : build.acl;
    for (auto& pin : pins) {
      pin.architecture = architecture;
      pin.acl = acl;
      add_cmake_defaults(pin);
    }
    return pins;
  };
  auto pins = pins_for(core::x86_64);
  for (auto& of_arm : pins_for(core::aarch64)) {
    auto* same = util::find_if(pins, [&](const Pin& pin) {
      return pin.architecture == core::x86_64 && pin.file == of_arm.file &&
             pin.name == of_arm.name && pin.spec == of_arm.spec && pin.options == of_arm.options;
    });
    if (same != nullptr) of_arm.architecture.clear();
    (same != nullptr ? *same : pins.emplace_back()) = std::move(of_arm);
  }
  return pins;
}

std::vector<Pin> pins_at(const Clone& clone, const std::string& commit, const std::string& other,
                         const std::vector<core::PinRule>& rules, const FetchPolicy& fetch_policy) {
  std::vector<Pin> pins;
  std::set<std::string> own_files;
  for (const auto& rule : rules) {
    if (rule.pattern.empty()) continue;
    for (auto& pin : pattern_pins(clone, commit, rule))
      own_files.insert(pins.emplace_back(std::move(pin)).file);
  }
  for (const auto& more :
       {pins_with_cmake(clone, commit, submodule_pins(clone, commit, other, rules, fetch_policy)),
        bazel_pins(clone, commit)}) {
    for (const auto& pin : more) {
      // A pin with an unresolved variable yields to a [[pin]] pattern for the same file.
      if (!own_files.contains(pin.file) || !util::contains(pin.spec, "$")) pins.push_back(pin);
    }
  }
  if (pins.size() > most_pins) throw util::InputError("the repository has over 100 pins.");
  std::vector<Pin> kept;
  for (auto& pin : pins) {
    if (apply_rules(rules, clone, commit, pin)) check_pin(kept.emplace_back(std::move(pin)));
  }
  return kept;
}

// If any pin is for AArch64, the pins without an architecture are for x86-64.
void assign_architectures(std::vector<Pin>& pins) {
  if (!util::has(pins, core::aarch64, &Pin::architecture)) return;
  for (auto& pin : pins) {
    if (pin.architecture.empty()) pin.architecture = core::x86_64;
  }
}

bool is_for_arm(const Pin& pin) { return pin.architecture == core::aarch64; }

// Where the other commit has a pin for each architecture, a pin for both is compared as two.
void split_like(std::vector<Pin>& pins, const std::vector<Pin>& others) {
  for (std::size_t index = 0; index < pins.size(); ++index) {
    auto pin = pins[index];
    const auto has_twin = [&](const char* architecture) {
      return std::ranges::any_of(others, [&](const Pin& other) {
        return other.file == pin.file && other.name == pin.name &&
               other.architecture == architecture;
      });
    };
    if (!pin.architecture.empty() || !has_twin(core::aarch64) || !has_twin(core::x86_64)) continue;
    pins[index].architecture = core::x86_64;
    pins[index].acl.clear();
    pin.architecture = core::aarch64;
    pins.push_back(std::move(pin));
  }
}

// Nothing that x86-64 runs has changed if only ACL has.
core::Move narrowed(core::Move move) {
  auto same = move.baseline;
  same.acl = move.candidate.acl;
  if (move.candidate.architecture.empty() && same.digest() == move.candidate.digest())
    move.candidate.architecture = core::aarch64;
  return move;
}

// The signs that an old and a new pin are the same pin, from the surest to the least sure.
const std::array<bool (*)(const Pin&, const Pin&), 5> matchers{
    [](const Pin& old, const Pin& pin) {
      return old.file == pin.file && old.name == pin.name && is_for_arm(old) == is_for_arm(pin) &&
             old.digest() == pin.digest();
    },
    [](const Pin& old, const Pin& pin) {
      return old.file == pin.file && old.name == pin.name && is_for_arm(old) == is_for_arm(pin);
    },
    [](const Pin& old, const Pin& pin) { return old.file == pin.file && old.name == pin.name; },
    [](const Pin& old, const Pin& pin) {
      return is_for_arm(old) == is_for_arm(pin) && old.digest() == pin.digest();
    },
    [](const Pin& old, const Pin& pin) { return old.name == pin.name; }};

// A pin with a new name replaces the newest old pin of its architecture, even if an older pin is
// the one that was removed.
Pin predecessor_of(const Pin& pin, const std::vector<Pin>& old_pins) {
  if (old_pins.empty()) return {};
  return std::ranges::max(old_pins, {}, [&](const Pin& old) {
    return std::tuple(is_for_arm(old) == is_for_arm(pin), old.digest() == pin.digest(),
                      !old.spec.empty(),
                      core::version_of_tag(old.spec.substr(old.spec.find_last_of(":#") + 1)),
                      old.file == pin.file);
  });
}

}  // namespace

std::map<std::string, std::string> files_naming(const Clone& clone, const std::string& commit,
                                                const Strings& globs) {
  constexpr std::size_t most_files = 2000, most_bytes = 64U << 20U;
  const auto files = clone.search(commit, globs, "one.?dnn|mkl.?dnn|dnnl|compute.?library");
  std::map<std::string, std::string> texts;
  std::size_t bytes = 0;
  for (const auto& file : files) {
    if (files.size() > most_files || bytes > most_bytes)
      throw util::InputError("over 2,000 build files, or over 64 MiB of them, name oneDNN.");
    bytes +=
        (texts[file] = clone.git({"cat-file", "blob", fmt::format("{}:{}", commit, file)})).size();
  }
  return texts;
}

std::vector<Pin> find_pins(const Clone& clone, const std::string& commit,
                           const std::vector<core::PinRule>& rules,
                           const FetchPolicy& fetch_policy) {
  auto pins = pins_at(clone, commit, "", rules, fetch_policy);
  assign_architectures(pins);
  return pins;
}

core::PinChanges find_moves(const Clone& clone, const core::Sides<std::string>& commits,
                            const std::vector<core::PinRule>& rules,
                            const FetchPolicy& fetch_policy) {
  auto old_pins = pins_at(clone, commits.baseline, commits.candidate, rules, fetch_policy);
  auto pins = pins_at(clone, commits.candidate, commits.baseline, rules, fetch_policy);
  split_like(old_pins, pins);
  split_like(pins, old_pins);
  assign_architectures(pins);
  core::PinChanges changes{.removed = old_pins};
  std::vector<std::optional<Pin>> partners(pins.size());
  for (const auto is_match : matchers) {
    for (std::size_t index = 0; index < pins.size(); ++index) {
      const auto found = std::ranges::find_if(
          changes.removed, [&](const Pin& old) { return is_match(old, pins[index]); });
      if (partners[index] || found == changes.removed.end()) continue;
      partners[index] = *found;
      changes.removed.erase(found);
    }
  }
  for (std::size_t index = 0; index < pins.size(); ++index) {
    const auto& pin = pins[index];
    const auto old = partners[index].value_or(predecessor_of(pin, old_pins));
    std::erase_if(changes.removed, [&](const Pin& each) {
      return !partners[index] && each.file == old.file && each.name == old.name;
    });
    if (old.digest() == pin.digest() && is_for_arm(old) == is_for_arm(pin)) {
      changes.kept.push_back(pin);
    } else {
      changes.moved.push_back(narrowed({old, pin}));
    }
  }
  return changes;
}

void check_patterns(const Clone& clone, const core::Sides<std::string>& commits,
                    std::span<const core::PinRule> rules) {
  for (const auto& rule : rules) {
    if (rule.pattern.empty()) continue;
    const auto problem = pattern_pins(clone, commits.baseline, rule).front().problem;
    if (!problem.empty() && !pattern_pins(clone, commits.candidate, rule).front().problem.empty())
      throw util::InputError("a [[pin]] finds nothing: {}. Both count letter case.", problem);
  }
}

std::string lost_pin_problem(const core::PinChanges& changes) {
  if (changes.removed.empty() || !changes.moved.empty() || !changes.kept.empty()) return {};
  return fmt::format(
      "the pin in {} is gone, and upgate finds no other. If oneDNN is now pinned in another way, "
      "give the base branch a [[pin]] for it.",
      changes.removed.front().file);
}

std::string config_at(const Clone& clone, const std::string& commit) {
  auto text = clone.read(commit, "upgate.toml").value_or("");
  if (text.size() > core::Policy::largest_file)
    throw util::InputError("cannot read the base branch's upgate.toml: it is over 1 MB.");
  return text;
}

}  // namespace upgate::forge
