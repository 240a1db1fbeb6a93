#include "core/versions/pin.hpp"

#include <fmt/core.h>

#include "core/versions/build_options.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::core {
namespace {

std::string patch_count(const std::vector<PatchFile>& patches) {
  if (patches.empty()) return {};
  return fmt::format(", {} patch{}", patches.size(), patches.size() == 1 ? "" : "es");
}

}  // namespace

std::string Pin::digest() const {
  // What follows a problem's colon is git's error, which may differ from try to try.
  std::vector parts{spec, acl, problem.substr(0, problem.find(": "))};
  for (const auto& patch : patches.of_onednn) parts.push_back(util::sha256(patch.text));
  for (const auto& patch : patches.of_acl) parts.push_back("acl" + util::sha256(patch.text));
  util::append(parts, util::filter(options, std::not_fn(is_own_default)));
  return util::short_digest(util::join(parts, "\n"));
}

std::string Pin::text() const {
  if (spec.empty()) return file.empty() ? "none" : "unreadable";
  auto text = spec + patch_count(patches.of_onednn) +
              (acl.empty() ? "" : ", ACL " + acl + patch_count(patches.of_acl));
  for (const auto& option : options)
    text += ", " + option + (util::has(defaults, option) ? " by default" : "");
  return text;
}

std::string obstacle_of(const Move& move) {
  if (move.baseline.file.empty()) return "the pin is new, so there is no baseline";
  for (const auto which : {Which::candidate, Which::baseline}) {
    if (!move[which].problem.empty())
      return fmt::format("the {} cannot be read: {}", name_of(which), move[which].problem);
  }
  return {};
}

bool suits(const Pin& pin, const Target& target) {
  return pin.architecture.empty() ||
         (pin.architecture == aarch64) == (target.architecture == aarch64);
}

Strings targets_for(const Pin& pin, const Strings& usual, const std::vector<Target>& defined) {
  Strings names;
  for (const auto& typed : pin.targets.empty() ? usual : pin.targets) {
    const auto target = find_target(typed, defined);
    if ((!pin.targets.empty() || suits(pin, target)) && !util::has(names, target.name))
      names.push_back(target.name);
  }
  if (names.empty()) names.push_back(find_target(pin.architecture, {}).name);
  return names;
}

Strings targets_for(const Move& move, const Strings& usual, const std::vector<Target>& defined) {
  auto pin = move.candidate;
  auto names = targets_for(pin, usual, defined);
  if (!pin.architecture.empty() || pin.acl == move.baseline.acl) return names;
  pin.architecture = aarch64;
  for (const auto& name : targets_for(pin, usual, defined)) util::add_once(names, name);
  return names;
}

}  // namespace upgate::core
