#include "forge/policy/branches.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/versions/spec.hpp"
#include "util/text.hpp"

namespace upgate::forge {
using core::Remark;
using core::Strictness;
namespace {

// Each rule returns a remark without a summary if it is met.
struct Rules {
  const core::Pin &old, &pin;
  const BranchContext& branches;
  CommitHistory& history;

  [[nodiscard]] bool is_built() const { return pin.spec.starts_with("git:"); }

  [[nodiscard]] std::string name() const {
    const auto ref = core::parse_spec(pin.spec).name;
    return core::looks_like_commit(ref) ? util::short_commit(ref) : ref;
  }

  [[nodiscard]] VersionInfo numbered(const std::string& spec) const {
    auto info = history.info_of(spec);
    if (!info.version) throw GitError(spec + " has no version number");
    return info;
  }

  [[nodiscard]] bool is_same(const std::string& spec) const {
    if (spec == pin.spec) return true;
    return is_built() && spec.starts_with("git:") &&
           history.info_of(spec).commit == history.info_of(pin.spec).commit;
  }

  [[nodiscard]] Remark unreleased() const {
    if (!is_built() || old.spec == pin.spec) return {};
    const auto info = history.info_of(pin.spec);
    if (info.is_release() && !info.is_branch) return {};
    const auto what = info.is_branch       ? "a branch, which moves"
                      : info.tag.empty()   ? std::string("an untagged commit")
                      : info.tag == name() ? "a release candidate or preview"
                                           : "the release candidate or preview " + info.tag;
    const auto release = history.first_release_with(pin.spec);
    return {.summary = fmt::format(
                "{} is {}. {}", name(), what,
                release.empty() ? "No formal release contains it yet."
                                : "The first formal release that contains it is " + release + ".")};
  }

  [[nodiscard]] Remark dropped_commits() const {
    constexpr std::size_t most_named = 5;
    if (!is_built() || !old.spec.starts_with("git:") || old.spec == pin.spec) return {};
    auto lost = history.dropped(old.spec, pin.spec);
    if (lost.empty()) return {};
    const auto count = util::counted(lost.size(), "commit");
    lost.resize(std::min(lost.size(), most_named));
    return {.summary =
                history.contains(old.spec, pin.spec)
                    ? fmt::format("{} is a step back, and drops {} of the old pin.", name(), count)
                    : fmt::format("{} lacks {} of the old pin. A fix may be there in another "
                                  "form, but not with the same subject or author date.",
                                  name(), count),
            .details = lost};
  }

  [[nodiscard]] Remark not_a_fix() const {
    const auto refusal = [&](const std::string& why) {
      return Remark{.summary = fmt::format("{} takes only fix-only patch releases, and {}.",
                                           branches.base, why)};
    };
    const auto has_new = [&](auto kind) {
      return std::ranges::any_of(pin.patches.*kind, [&](auto& patch) {
        return !core::has_patch(old.patches.*kind, patch);
      });
    };
    if (old.acl != pin.acl) return refusal("this moves ACL");
    if (core::Pin{.options = old.options}.digest() != core::Pin{.options = pin.options}.digest())
      return refusal("this changes how oneDNN is built");
    if (has_new(&core::Patches::of_acl)) return refusal("this changes the patches");
    if (is_same(old.spec) && old.spec != pin.spec && pin.patches.of_onednn.empty()) return {};
    if (old.spec == pin.spec || has_new(&core::Patches::of_onednn))
      return refusal("this changes the patches");
    const auto info = is_built() ? history.info_of(pin.spec) : numbered(pin.spec);
    if (!info.is_release() || info.is_branch) return refusal(name() + " is no formal release");
    const auto from = numbered(old.spec).version.value_or(Version{});
    const auto to = info.version.value_or(Version{});
    if (from.series() != to.series())
      return refusal(
          fmt::format("{} is none of {}.{}", info.tag, from.numbers[0], from.numbers[1]));
    if (!history.follows_release(old.spec)) return refusal("the old pin is on no release's branch");
    return to < from || history.contains(old.spec, pin.spec)
               ? refusal(info.tag + " is older than the pin")
               : Remark{};
  }

  // The main branch may have moved on since it had the pin.
  [[nodiscard]] Remark not_on_main() const {
    Strings there;
    for (const auto& other : branches.pins_on_main()) {
      if ((other.architecture == core::aarch64) != (pin.architecture == core::aarch64)) continue;
      if (other.spec.empty()) throw GitError("on the main branch, " + other.problem);
      if (is_same(other.spec) || history.contains(other.spec, pin.spec)) return {};
      const auto own = history.info_of(pin.spec);
      if (own.is_release() && history.info_of(other.spec).version > own.version) return {};
      there.push_back(other.spec);
    }
    return {.summary = fmt::format("{} has not reached {}, which pins {}. Upgrade there first.",
                                   name(), branches.main_branch,
                                   there.empty() ? "nothing" : util::join(there, ", "))};
  }

  [[nodiscard]] Remark no_nightly() const {
    if (!branches.passed_nightly) throw GitError("only a server knows of nightly runs");
    for (const auto& spec : branches.passed_nightly()) {
      const bool is_comparable = core::parse_spec(spec).url == core::parse_spec(pin.spec).url;
      if (is_comparable && is_same(spec)) return {};
    }
    return {.summary = fmt::format("{} has not passed a nightly run on {}.", name(),
                                   branches.main_branch)};
  }
};

}  // namespace

bool is_release_branch(const core::Branches& policy, const BranchContext& branches) {
  return branches.base != branches.main_branch && util::fits_any(branches.base, policy.release);
}

std::vector<Remark> check_branch_policy(const core::Move& move, const core::Branches& policy,
                                        const BranchContext& branches, CommitHistory& history) {
  const Rules rules{move.baseline, move.candidate, branches, history};
  std::vector<Remark> remarks;
  const auto check = [&](const char* id, Strictness strictness, Remark (Rules::*rule)() const) {
    if (strictness == Strictness::off) return;
    const bool refuses = strictness == Strictness::refuse;
    Remark remark;
    try {
      remark = (rules.*rule)();
      if (refuses) remark.verdict = core::Verdict::fail;
    } catch (const GitError& error) {
      remark = {.verdict = refuses ? core::Verdict::undecided : core::Verdict::pass,
                .summary = fmt::format("Not checked: {}.", error.what())};
    }
    remark.id = id;
    if (!remark.summary.empty()) remarks.push_back(std::move(remark));
  };
  if (is_release_branch(policy, branches)) {
    check("not-a-fix", policy.not_a_fix, &Rules::not_a_fix);
    check("not-on-main", policy.not_on_main, &Rules::not_on_main);
    check("no-nightly", policy.no_nightly, &Rules::no_nightly);
  }
  check("unreleased", policy.unreleased, &Rules::unreleased);
  check("dropped-commits", policy.dropped_commits, &Rules::dropped_commits);
  return remarks;
}

core::Upgrade upgrade_of(const core::Move& move, CommitHistory* history) {
  core::Upgrade upgrade{move.candidate.file};
  for (const auto which : core::both) {
    auto pin = move[which];
    if (history != nullptr && !pin.spec.empty() &&
        core::looks_like_commit(core::parse_spec(pin.spec).name)) {
      try {
        if (const auto tag = history->info_of(pin.spec).tag; !tag.empty())
          pin.spec += " (" + tag + ")";
      } catch (const GitError&) {
        history = nullptr;  // the policy's remarks report the error
      }
    }
    upgrade.versions[which] = pin.text();
  }
  return upgrade;
}

}  // namespace upgate::forge
