#pragma once
#include <map>
#include <set>
#include <string>

#include "core/report/report.hpp"
#include "installs/tree.hpp"
#include "runners/worker/runtime.hpp"
#include "system/sandbox.hpp"

// Builds and runs a team's command against one install, and reads what a run left behind.
namespace upgate::runners {

// What a team's command needs of one side.
struct CommandSetting {
  core::Which side{};
  installs::Tree tree;
  fs::path libraries;  // a LibraryFolder
  Runtime runtime;
  fs::path traces;  // where logs stay
  int threads = 0;
  std::string isa;
  std::optional<system::Sandbox> sandbox;  // shows both installs
  fs::path environment;  // if set, the side is this environment, and has no tree or libraries
};

// A failure of the command is a result. Throws InputError if the program does not exist, and
// std::runtime_error if this machine cannot give the program the install's runtime.
class CommandRuns {
 public:
  // A failed run's log is also kept as `failure`.
  enum class Log { build, trace, run, failure, probe };

  struct Run {
    core::Side side;
    util::Nanoseconds wall{};
  };

  CommandRuns(const core::Workload& workload, CommandSetting setting);

  [[nodiscard]] core::Side build() const;
  // Runs the command under verbose tracing. The loader names each library in loader_logs().
  [[nodiscard]] Run trace() const;
  // Traces another program in the same setting.
  void probe(const core::Command::Arguments& arguments) const;
  // Throws DeadlinePassed.
  [[nodiscard]] Run run(
      system::Clock::time_point deadline = system::Clock::time_point::max()) const;

  // The latest log of that kind.
  [[nodiscard]] fs::path log(Log kind) const;
  [[nodiscard]] std::vector<fs::path> loader_logs() const;
  // The absolute path of a file that the command's settings name, with placeholders filled in.
  [[nodiscard]] fs::path path_of(const std::string& typed) const;
  // Whether the file is the command's own. From a sandbox, a link could lead to any of ours.
  [[nodiscard]] bool may_read(const fs::path& file) const;
  [[nodiscard]] const CommandSetting& setting() const { return setting_; }

 private:
  using Variables = std::map<std::string, std::string>;

  [[nodiscard]] fs::path own_path(const char* ending) const;
  [[nodiscard]] std::string filled(const std::string& text) const;
  [[nodiscard]] std::vector<std::pair<const char*, std::string>> search_paths() const;
  [[nodiscard]] Variables environment() const;
  [[nodiscard]] system::Invocation traced(const core::Command::Arguments& arguments) const;
  [[nodiscard]] std::string find_program(const std::string& name, const std::string& remedy) const;
  [[nodiscard]] system::Invocation command_of(core::Command::Arguments arguments,
                                              Variables variables) const;
  [[nodiscard]] system::Invocation confined(system::Sandbox sandbox,
                                            const core::Command::Arguments& arguments) const;
  [[nodiscard]] Run execute(
      system::Invocation command, Log purpose,
      system::Clock::time_point deadline = system::Clock::time_point::max()) const;

  std::string name_;
  core::Command command_;
  CommandSetting setting_;
  system::ScratchFolder scratch_;
  Variables places_;  // by placeholder
};

// The run's output lacks what was asked for. The message says what is missing.
struct NotShown : util::Error {
  using Error::Error;
};

struct Metric {
  double value = 0;             // above 0
  std::set<std::string> parts;  // the benchmarks that `value` adds up
};

// The number at the pattern's {}, in the last line that matches. Throws NotShown.
[[nodiscard]] Metric read_metric(const fs::path& log, const std::string& pattern);
// The sum, over Google Benchmark's results, of one iteration's nanoseconds. Throws NotShown.
[[nodiscard]] Metric read_benchmarks(const fs::path& file);

}  // namespace upgate::runners
