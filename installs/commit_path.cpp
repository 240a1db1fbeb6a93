#include "installs/commit_path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/versions/release.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {

// The steps from the tip back to the fork. Each step undoes one commit, and leads to its parent.
std::vector<CommitStep> path_back(const Repository& repository, std::string tip,
                                  const std::string& fork) {
  std::map<std::string, Strings> commits;
  for (const auto& line :
       util::split(repository.try_git({"log", "--no-show-signature", "--ancestry-path",
                                       "--format=%H%x01%P%x01%<(200,trunc)%s",
                                       fmt::format("{}..{}", fork, tip)}),
                   '\n')) {
    if (auto fields = util::split(line, '\x01'); fields.size() > 2) commits[fields[0]] = fields;
  }
  std::vector<CommitStep> path;
  while (tip != fork) {
    const auto& fields = commits.at(tip);
    const auto parents = util::words(fields[1]);
    const auto parent = *std::ranges::find_if(
        parents, [&](auto& each) { return each == fork || commits.contains(each); });
    path.push_back({parent, {tip, util::trim(fields[2])}});
    tip = parent;
  }
  return path;
}

std::map<core::Version, std::string> formal_tags(const Repository& repository, Strings filters) {
  filters.insert(filters.begin(), {"for-each-ref", "--format=%(refname:lstrip=2)"});
  filters.emplace_back("refs/tags");
  std::map<core::Version, std::string> tags;
  for (const auto& tag : util::words(repository.try_git(filters))) {
    if (const auto version = core::version_of_tag(tag); version && version->is_formal)
      tags[*version] = tag;
  }
  return tags;
}

}  // namespace

std::vector<CommitStep> path_between(const Repository& repository, const std::string& from,
                                     const std::string& to) {
  const auto fork = repository.try_git({"merge-base", from, to});
  if (fork.empty()) return {};
  auto path = path_back(repository, from, fork);
  for (auto& step : path) step.change.is_dropped = true;
  auto forward = path_back(repository, to, fork);
  std::ranges::reverse(forward);
  for (const auto& step : forward) path.push_back({step.change.id, step.change});
  return path;
}

Strings releases_between(const Repository& repository, const std::string& from,
                         const std::string& to) {
  const auto fork = repository.try_git({"merge-base", from, to});
  if (fork.empty() || fork == to) return {};
  const auto first = core::version_of_tag(release_at(repository, from));
  const auto last = core::version_of_tag(release_at(repository, to));
  const auto date_of = [&](const std::string& ref) {
    return util::parse_number<std::int64_t>(
        repository.try_git({"log", "--no-show-signature", "-1", "--format=%ct", ref, "--"}));
  };
  Strings releases;
  for (const auto& [version, tag] : formal_tags(
           repository, {"--contains=" + fork, "--no-merged=" + from, "--no-contains=" + to})) {
    // A later series also forks off before the end of a release branch.
    const bool is_earlier = last ? version < *last : date_of("refs/tags/" + tag) <= date_of(to);
    if (is_earlier && version > first) releases.push_back(tag);
  }
  return releases;
}

std::string release_at(const Repository& repository, const std::string& commit) {
  const auto tags = formal_tags(repository, {"--points-at=" + commit});
  return tags.empty() ? "" : tags.rbegin()->second;
}

}  // namespace upgate::installs
