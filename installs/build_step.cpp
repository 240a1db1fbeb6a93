#include "installs/build_step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "system/files.hpp"
#include "system/sandbox.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {

constexpr std::size_t longest_error = 600;

bool is_error(const std::string& line) {
  return line.starts_with("error: ") || line.starts_with("CMake Error") ||
         util::contains(line, " error: ") || util::contains(line, "undefined reference to") ||
         util::contains(line, "ld: cannot find");
}

bool was_killed(const system::Exit& exit) {
  return exit.signal == SIGKILL || exit.signal == SIGTERM || exit.code == 128 + SIGTERM;
}

bool machine_failed(const std::string& output) {
  return std::ranges::any_of(
      std::array{"No space left on device", "Disk quota exceeded", "Killed signal terminated",
                 "virtual memory exhausted", "Terminated signal terminated",
                 "unable to execute command: Killed", "interrupted by user",
                 "out of memory allocating", "LLVM ERROR: out of memory"},
      [&](const char* sign) { return util::contains(output, sign); });
}

// "Read-only file system" is not a sign: a build that writes outside its folders gets that too.
bool cache_failed(const std::string& output) {
  return util::contains(output, "Input/output error") || util::contains(output, "ccache: error: ");
}

}  // namespace

std::string first_error(const std::string& output) {
  const auto lines = util::split(util::trim(output), '\n');
  auto line = std::ranges::find_if(lines, is_error);
  if (line == lines.end()) return lines.back().substr(0, longest_error);
  auto error = *line;
  // CMake gives the place on one line and the cause, indented, on the next ones.
  if (error.starts_with("CMake Error")) {
    for (++line; line != lines.end() && (line->empty() || line->starts_with("  ")); ++line) {
      if (!line->empty()) error += " " + util::trim(*line);
    }
  }
  return error.substr(0, longest_error);
}

std::string tool_version(const std::string& tool, std::string_view package) {
  const auto output = system::run(system::Sandbox{}.command({tool, "--version"}));
  if (output.exit.ok()) return util::split(output.out, '\n').front();
  throw util::Error("git: builds need '{}' under /usr or /opt. Install it with: apt-get install {}",
                    tool, package);
}

void run_build_step(const system::Invocation& command, const fs::path& log,
                    const std::string& failure,
                    const std::function<void(const std::string&)>& on_line) {
  system::append_file(log, "$ " + util::shell_line(command.arguments) + "\n");
  const auto output = system::run(command, [&](const std::string& line) {
    system::append_file(log, line + "\n");
    if (on_line) on_line(line);
  });
  system::append_file(log, output.err);
  if (output.exit.ok()) return;

  const auto all = output.out + output.err;
  const auto cause = fmt::format("{}\nlog: {}", first_error(all), log.string());
  if (machine_failed(all) || was_killed(output.exit))
    throw util::Error(
        "a build was killed, or ran out of disk or memory: {}\nFree some and run "
        "again; it resumes.",
        cause);
  system::throw_if_disk_full(log.parent_path());
  if (cache_failed(all))
    throw util::Error(
        "a build cannot use its disk: {}\nCheck that all of the cache is sound and "
        "writable, or set "
        "UPGATE_CACHE to another folder.",
        cause);
  if (system::sandbox_failed(output.err))
    throw std::runtime_error("cannot start a build in the sandbox: " + output.err);
  throw BuildError(fmt::format("{}: {}", failure, cause), log);
}

}  // namespace upgate::installs
