#include "forge/pins/clone.hpp"

#include <fmt/core.h>

#include "system/git.hpp"
#include "system/run.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

system::Output run_git(const Clone& clone, const Strings& arguments) {
  auto command = system::git(clone.folder(), arguments);
  int count = 0;
  for (const auto& [key, value] : clone.settings()) {
    command.environment[fmt::format("GIT_CONFIG_KEY_{}", count)] = key;
    command.environment[fmt::format("GIT_CONFIG_VALUE_{}", count)] = value;
    command.environment["GIT_CONFIG_COUNT"] = std::to_string(++count);
  }
  try {
    return system::run_exactly(command);
  } catch (const system::TooMuchOutput& error) {
    throw util::InputError("cannot read {}: it has {}.", arguments.back(), error.what());
  }
}

}  // namespace

Strings records_in(const std::string& output) {
  auto records = util::split(output, '\0');
  std::erase(records, "");
  return records;
}

Clone Clone::partial(const fs::path& folder, const std::string& url, const std::string& filter,
                     GitSettings settings) {
  settings["remote.origin.url"] = url;
  settings["remote.origin.promisor"] = "true";
  settings["remote.origin.partialclonefilter"] = filter;
  settings["maintenance.auto"] = "false";
  fs::create_directories(folder);
  Clone clone(fs::absolute(folder), std::move(settings));
  clone.git({"init", "--quiet", "--bare"});
  return clone;
}

std::string Clone::git(const Strings& arguments) const {
  auto output = run_git(*this, arguments);
  if (output.exit.ok()) return std::move(output.out);
  auto errors = util::split(util::trim(output.err), '\n');
  std::erase_if(errors, [](auto& line) { return line.starts_with("warning:"); });
  throw GitError("git {} failed: {}", arguments.front(),
                 errors.empty() ? output.exit.text() : errors.front());
}

std::string Clone::try_git(const Strings& arguments) const {
  const auto output = run_git(*this, arguments);
  return output.exit.ok() ? util::trim(output.out) : "";
}

void Clone::fetch(const Strings& refspecs, bool with_history) const {
  auto arguments = util::words("fetch --quiet --no-tags --no-write-fetch-head --prune");
  util::append(arguments, {with_history ? "--update-shallow" : "--depth=1", "--", "origin"});
  util::append(arguments, refspecs);
  git(arguments);
}

std::string Clone::fetch_branch(const std::string& branch) const {
  fetch({"+" + (branch.empty() ? "HEAD" : "refs/heads/" + branch) + ":refs/heads/tip"}, false);
  return commit_of("refs/heads/tip");
}

std::string Clone::commit_of(const std::string& ref) const {
  return try_git({"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"});
}

std::map<std::string, Clone::Entry> Clone::entries(const std::string& commit,
                                                   const Strings& paths) const {
  Strings arguments{"ls-tree", "-z", "--full-tree", commit, "--"};
  for (const auto& path : paths) arguments.push_back(":(literal)" + path);
  std::map<std::string, Entry> found;
  for (const auto& record : records_in(paths.empty() ? "" : git(arguments))) {
    const auto tab = record.find('\t');
    const auto facts = util::words(record.substr(0, tab));
    const bool is_link = facts.at(0) == "120000";
    found[record.substr(tab + 1)] = {is_link ? "link" : facts.at(1), facts.at(2)};
  }
  return found;
}

std::optional<std::string> Clone::read(const std::string& commit, const std::string& path) const {
  if (entries(commit, {path})[path].type != "blob") return std::nullopt;
  return git({"cat-file", "blob", fmt::format("{}:{}", commit, path)});
}

// Diffs against the empty tree, since only then does a partial clone fetch all files in one
// request.
Strings Clone::search(const std::string& commit, const Strings& globs,
                      const std::string& expression) const {
  auto arguments = util::words("diff-tree -r -z --name-only --text --regexp-ignore-case");
  util::append(arguments, {"-G" + expression, try_git({"hash-object", "-t", "tree", "/dev/null"}),
                           commit, "--"});
  for (const auto& glob : globs) arguments.push_back(":(top)" + glob);
  return records_in(git(arguments));
}

}  // namespace upgate::forge
