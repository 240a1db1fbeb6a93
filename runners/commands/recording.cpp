#include "runners/commands/recording.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "runners/compare/isolate.hpp"
#include "util/text.hpp"
#include "workloads/log/reader.hpp"

namespace upgate::runners {

Recording record(Strings arguments, std::ostream& out) {
  if (!util::contains(arguments[0], "/"))
    arguments[0] =
        system::find_tool(arguments[0], "Give the command after --, as you would type it.");
  system::Invocation command{.arguments = arguments};
  for (const auto* name : verbose_variables) command.environment[name] = "1";

  workloads::LogReader reader;
  std::optional<system::Exit> exit;
  try {
    auto [channel, theirs] = system::Channel::open();
    const system::Child child(command, theirs,
                              {fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "pass on errors"});
    theirs = {};
    while (const auto line = channel.read_line()) {
      if (!reader.read(*line)) out << *line << '\n' << std::flush;
    }
    exit = child.wait(Clock::time_point::max());
  } catch (const system::Interrupted&) {
    exit.reset();  // an interrupt is the only way to end a server
  }
  return {std::move(reader).finish(), exit};
}

}  // namespace upgate::runners
