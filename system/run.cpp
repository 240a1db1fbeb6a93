#include "system/run.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace upgate::system {
namespace {
constexpr std::size_t kept_bytes = 16U << 20U;

std::string contents(const Descriptor& file) {
  std::string text(std::min<std::size_t>(lseek(file.number(), 0, SEEK_END), kept_bytes), '\0');
  text.resize(std::max<ssize_t>(pread(file.number(), text.data(), text.size(), 0), 0));
  return text;
}
}  // namespace

Output run(const Invocation& command, const std::function<void(const std::string&)>& on_line) {
  auto [channel, out] = Channel::open();
  const Descriptor err(memfd_create("stderr", MFD_CLOEXEC), "collect a command's errors");
  const Child child(command, out, err);
  out = {};

  Output output;
  while (const auto line = channel.read_line()) {
    if (on_line) on_line(*line);
    if (output.out.size() < kept_bytes) output.out += *line + '\n';
  }
  output.exit = child.wait(Clock::time_point::max()).value_or(Exit{.code = -1});
  output.err = contents(err);
  return output;
}

Output run_exactly(const Invocation& command) {
  const Descriptor out(memfd_create("stdout", MFD_CLOEXEC), "collect a command's output");
  const Descriptor err(memfd_create("stderr", MFD_CLOEXEC), "collect a command's errors");
  const Child child(command, out, err);
  for (;;) {
    const auto exit = child.wait(Clock::now() + std::chrono::milliseconds(20));
    if (std::cmp_greater(lseek(out.number(), 0, SEEK_CUR), kept_bytes))
      throw TooMuchOutput("over {} MiB", kept_bytes >> 20U);
    if (exit) return {*exit, contents(out), contents(err)};
  }
}

std::string run_checked(const Invocation& command) {
  auto output = run(command);
  if (!output.exit.ok())
    throw util::Error("{} failed with {}:\n{}", command.arguments.front(), output.exit.text(),
                      output.err.empty() ? output.out : output.err);
  if (output.out.ends_with('\n')) output.out.pop_back();
  return output.out;
}

}  // namespace upgate::system
