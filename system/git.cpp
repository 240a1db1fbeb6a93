#include "system/git.hpp"

#include "util/ranges.hpp"

namespace upgate::system {

Invocation git(const fs::path& folder, const Strings& arguments) {
  Invocation command{
      // A git hook that runs upgate passes on the variables that locate its own repository.
      .arguments = {"/usr/bin/env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "-u", "GIT_INDEX_FILE",
                    find_debian_tool("git", "git"), "-c", "gc.auto=0", "-c", "core.autocrlf=false",
                    "-c", "core.hooksPath=/dev/null", "-c", "safe.bareRepository=all"},
      .environment = {{"LC_ALL", "C"},
                      {"GIT_TERMINAL_PROMPT", "0"},
                      {"GIT_HTTP_LOW_SPEED_LIMIT", "1"},
                      {"GIT_HTTP_LOW_SPEED_TIME", "120"}},
      .directory = folder};
  util::append(command.arguments, arguments);
  return command;
}

void remove_stale_git_locks(const fs::path& repository) {
  const std::vector<fs::path> files(fs::recursive_directory_iterator(repository), {});
  for (const auto& file : files) {
    if (file.extension() == ".lock") fs::remove(file);
  }
}

}  // namespace upgate::system
