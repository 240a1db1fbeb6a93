#pragma once
#include <filesystem>
#include <map>
#include <string>

#include "core/report/report.hpp"
#include "installs/tree.hpp"
#include "runners/worker/runtime.hpp"
#include "system/sandbox.hpp"

namespace upgate::runners {

// What a team's command needs of one side.
struct CommandSetting {
  core::Which side{};
  installs::Tree tree;
  std::filesystem::path libraries;  // a LibraryFolder
  Runtime runtime;
  std::filesystem::path traces;  // where logs stay
  int threads = 0;
  std::string isa;
  std::optional<system::Sandbox> sandbox;  // it shows the installs
};

// Starts a team's command against one install. A failure is a result. Throws InputError if the
// program does not exist, and std::runtime_error if this machine cannot give it the runtime.
class CommandRuns {
 public:
  struct Run {
    core::Side side;
    util::Nanoseconds wall{};
  };

  CommandRuns(const core::Workload& workload, CommandSetting setting);

  [[nodiscard]] core::Side build() const;
  // Under verbose tracing, and with the loader naming each library in loader_logs().
  [[nodiscard]] core::Side trace() const;
  // Throws DeadlinePassed.
  [[nodiscard]] Run run(
      system::Clock::time_point deadline = system::Clock::time_point::max()) const;

  // Of the last of that purpose: "build", "trace" or "run". A run that fails is also kept as
  // "failure".
  [[nodiscard]] std::filesystem::path log(const std::string& purpose) const;
  [[nodiscard]] std::vector<std::filesystem::path> loader_logs() const;
  // A file that the command names, as a path of ours.
  [[nodiscard]] std::filesystem::path path_of(const std::string& typed) const;

 private:
  using Variables = std::map<std::string, std::string>;

  [[nodiscard]] std::string filled(const std::string& text) const;
  [[nodiscard]] Variables environment() const;
  [[nodiscard]] system::Invocation command_of(core::Command::Arguments arguments,
                                              Variables variables) const;
  [[nodiscard]] system::Invocation confined(system::Sandbox sandbox,
                                            const core::Command::Arguments& arguments) const;
  [[nodiscard]] Run execute(
      system::Invocation command, const std::string& purpose,
      system::Clock::time_point deadline = system::Clock::time_point::max()) const;

  std::string name_;
  core::Command command_;
  CommandSetting setting_;
  system::ScratchFolder scratch_;
  Variables places_;  // by placeholder
};

}  // namespace upgate::runners
