#include "forge/policy/commit_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/versions/spec.hpp"
#include "system/git.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

std::string url_of_spec(const std::string& spec) {
  const auto url = core::parse_spec(spec).url;
  return url.empty() ? core::upstream_url : url;
}

// A backport has the subject of its original, with a word before it or a number after.
std::string normalized_subject(const std::string& subject) {
  auto normalized = util::lower(subject.substr(0, subject.find("(#")));
  normalized = util::replace_all(normalized, "backport", "");
  std::erase_if(normalized, [](char letter) { return !util::is_word({&letter, 1}, ""); });
  return normalized;
}

// Each release branch has such commits of its own, and they change no kernel.
bool is_housekeeping(const std::string& subject) {
  return util::fits_any(subject, {"*bump*version*", "*release notes*", "doc:*", "github:*",
                                  "governance:*", "ci:*", "*copyright*"});
}

// Releases are tagged on branches of their own, so the last tag before a commit says little.
std::optional<Version> declared_version(const std::string& cmake) {
  constexpr std::string_view before = "set(PROJECT_VERSION \"";
  const auto at = cmake.find(before);
  if (at == std::string::npos) return std::nullopt;
  return version_of_tag("v" + util::split(cmake.substr(at + before.size(), 20), '"').front() + "-");
}

}  // namespace

std::string CommitHistory::fetch(const std::string& url) {
  auto refs = fmt::format("refs/of/{}/", util::short_digest(url));
  if (const auto [failure, is_new] = failures_.try_emplace(url); is_new) {
    const auto remote = Clone::partial(clone_.folder(), url, "tree:0", clone_.settings());
    system::remove_stale_git_locks(clone_.folder());
    try {
      remote.fetch({"+refs/heads/*:" + refs + "heads/*", "+refs/tags/*:" + refs + "tags/*"}, true);
    } catch (const GitError& error) {
      failure->second = error.what();
    }
  }
  if (!failures_[url].empty()) throw GitError(failures_[url]);
  return refs;
}

std::vector<std::pair<Version, std::string>> CommitHistory::tags(const std::string& refs,
                                                                 const std::string& filter) const {
  std::vector<std::pair<Version, std::string>> found;
  for (const auto& tag : util::words(
           clone_.git({"for-each-ref", "--format=%(refname:lstrip=4)", filter, refs + "tags"}))) {
    if (const auto version = version_of_tag(tag)) found.emplace_back(*version, tag);
  }
  std::ranges::sort(found);
  return found;
}

VersionInfo CommitHistory::info_of(const std::string& spec) {
  if (const auto known = infos_.find(spec); known != infos_.end()) return known->second;
  const auto parsed = core::parse_spec(spec);
  const auto& name = parsed.name;
  if (parsed.source != core::Source::git) {
    const auto version = version_of_tag("v" + name);
    return {.tag = version ? "v" + name : "", .version = version};
  }
  const auto url = url_of_spec(spec);
  const auto refs = fetch(url);
  VersionInfo info{clone_.commit_of(refs + "tags/" + name)};
  if (info.commit.empty()) {
    info.commit = clone_.commit_of(refs + "heads/" + name);
    info.is_branch = !info.commit.empty();
  }
  // A partial clone also fetches a commit that is on no branch.
  const auto remote = Clone::partial(clone_.folder(), url, "tree:0", clone_.settings());
  if (info.commit.empty() && core::looks_like_commit(name)) info.commit = remote.commit_of(name);
  if (info.commit.empty()) throw GitError("its repository has no '{}'", name);

  if (const auto own = tags(refs, "--points-at=" + info.commit); !own.empty()) {
    std::tie(info.version, info.tag) = own.back();
  } else {
    info.version = declared_version(remote.read(info.commit, "CMakeLists.txt").value_or(""));
  }
  return infos_[spec] = info;
}

std::string CommitHistory::first_release_with(const std::string& spec) {
  const auto commit = info_of(spec).commit;
  for (const auto& [version, tag] : tags(fetch(url_of_spec(spec)), "--contains=" + commit)) {
    if (version.is_formal) return tag;
  }
  return {};
}

bool CommitHistory::contains(const std::string& spec, const std::string& ancestor_spec) {
  const auto commit = info_of(spec).commit;
  const auto ancestor = info_of(ancestor_spec).commit;
  return !commit.empty() && !ancestor.empty() &&
         clone_.try_git({"merge-base", commit, ancestor}) == ancestor;
}

bool CommitHistory::follows_release(const std::string& spec) {
  const auto info = info_of(spec);
  if (info.commit.empty()) return true;
  return std::ranges::any_of(
      tags(fetch(url_of_spec(spec)), "--merged=" + info.commit), [&](auto& each) {
        return each.first.series() == info.version.value_or(Version{}).series() &&
               (each.first.is_formal || util::contains(each.second, "-rc"));
      });
}

// A release's fixes are also made on the main branch, though often with another subject. So a later
// series can lack only the fixes made since about when it left the main branch. Without this
// cutoff, nearly every upgrade would get a warning.
std::int64_t CommitHistory::backport_cutoff(const std::string& old_spec,
                                            const std::string& new_spec) {
  constexpr std::int64_t week = 7L * 86400;
  const auto old = info_of(old_spec);
  const auto next = info_of(new_spec);
  if (!old.is_release() ||
      old.version.value_or(Version{}).series() >= next.version.value_or(Version{}).series())
    return 0;
  const auto heads = fetch(url_of_spec(new_spec)) + "heads/";
  const auto main = heads + (clone_.commit_of(heads + "main").empty() ? "master" : "main");
  const auto fork = clone_.try_git({"merge-base", next.commit, main});
  return util::parse_number<std::int64_t>(clone_.try_git({"log", "-1", "--format=%ct", fork, "--"}))
             .value_or(0) -
         week;
}

// A cherry-pick keeps its author and date, and a manual backport usually keeps its subject.
Strings CommitHistory::dropped(const std::string& old_spec, const std::string& new_spec) {
  const auto only_in = [&](const std::string& spec, const std::string& other) {
    const auto log = clone_.git({"log", "-z", "--no-merges", "--format=%H%n%ae %at%n%s%n%ct",
                                 info_of(spec).commit, "^" + info_of(other).commit, "--"});
    return util::map(records_in(log), [](auto& record) { return util::split(record, '\n'); });
  };
  // One command may give many commits the same date.
  std::multiset<std::string> dates;
  std::set<std::string> subjects;
  for (const auto& commit : only_in(new_spec, old_spec)) {
    dates.insert(commit.at(1));
    subjects.insert(normalized_subject(commit.at(2)));
  }
  Strings lost;
  const auto cutoff = backport_cutoff(old_spec, new_spec);
  for (const auto& commit : only_in(old_spec, new_spec)) {
    const auto& subject = commit.at(2);
    if (dates.extract(commit.at(1)).empty() && !subjects.contains(normalized_subject(subject)) &&
        !is_housekeeping(subject) && util::parse_number<std::int64_t>(commit.at(3)) >= cutoff)
      lost.push_back(commit.at(0).substr(0, 10) + " " + subject);
  }
  return lost;
}

}  // namespace upgate::forge
