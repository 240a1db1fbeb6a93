#include "runners/commands/recording.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "runners/compare/isolate.hpp"
#include "util/text.hpp"
#include "workloads/log/reader.hpp"

namespace upgate::runners {
namespace {

// Without timestamps, as before 2.2, calls that overlap are added up.
void add_shares(core::Workload& workload, util::Milliseconds busy, util::Milliseconds whole,
                util::Milliseconds once_started) {
  auto& facts = workload.facts;
  if (busy.count() == 0)
    busy = coverage_of(uses_of(workload),
                       util::filter(facts.skipped, std::mem_fn(&core::Skipped::is_cpu_work)))
               .logged;
  if (busy.count() == 0) return;
  auto& recorded = facts.recorded ? *facts.recorded : facts.recorded.emplace();
  recorded.share = std::min(busy / whole, 1.0);
  recorded.share_once_started = std::min(busy / once_started, 1.0);
}

}  // namespace

Recording record(Strings arguments, std::ostream& out) {
  if (!util::contains(arguments[0], "/"))
    arguments[0] =
        system::find_tool(arguments[0], "Give the command after --, as you would type it.");
  system::Invocation command{.arguments = arguments};
  for (const auto* name : verbose_variables) command.environment[name] = "1";
  for (const auto* name : {"DNNL_VERBOSE_TIMESTAMP", "ONEDNN_VERBOSE_TIMESTAMP"})
    command.environment[name] = "1";

  workloads::LogReader reader;
  std::optional<system::Exit> exit;
  const auto start = Clock::now();
  std::optional<Clock::time_point> first_line;
  try {
    auto [channel, theirs] = system::Channel::open();
    const system::Child child(command, theirs,
                              {fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "pass on errors"});
    theirs = {};
    while (const auto line = channel.read_line()) {
      if (!reader.read(*line)) {
        out << *line << '\n' << std::flush;
      } else if (!first_line) {
        first_line = Clock::now();
      }
    }
    exit = child.wait(Clock::time_point::max());
  } catch (const system::Interrupted&) {
    exit.reset();  // an interrupt is the only way to end a server
  }
  const auto end = Clock::now();
  const auto busy = reader.busy_time();
  auto workload = std::move(reader).finish();
  add_shares(workload, busy, end - start, end - first_line.value_or(start));
  return {std::move(workload), exit};
}

}  // namespace upgate::runners
