#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "system/descriptor.hpp"

namespace upgate::system {

struct Command {
  std::vector<std::string> arguments;  // the first is the program's path
  std::map<std::string, std::string> environment;
  bool inherits_environment = true;
  std::filesystem::path directory;  // empty: ours
  std::vector<int> cpus;            // empty: ours
};

struct Exit {
  int code = 0;
  int signal = 0;  // not 0 if a signal ended the process

  [[nodiscard]] bool ok() const { return code == 0 && signal == 0; }
  // "SIGSEGV" or "exit code 3".
  [[nodiscard]] std::string text() const;
};

// A child process in a session of its own, so that the terminal's Ctrl-C is never taken for its
// crash. It dies, even when paused, with this object or with the thread that started it.
class Child {
 public:
  // `shared` stays open in the child under its own number.
  Child(const Command& command, const Descriptor& out, const Descriptor& err,
        const Descriptor* shared = nullptr);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Returns once every thread has stopped, or the process has ended.
  void pause() const;
  void resume() const;
  // Sends SIGQUIT.
  void quit() const;
  // Empty if it still runs at the deadline.
  [[nodiscard]] std::optional<Exit> wait(Clock::time_point deadline) const;

 private:
  int pid_;
};

// The program's path. Throws std::runtime_error, ending in `remedy`, if PATH does not have it.
[[nodiscard]] std::string find_tool(const std::string& name, const std::string& remedy);
// The same for a program that comes in a Debian package.
[[nodiscard]] std::string find_debian_tool(const std::string& name, const std::string& package);

}  // namespace upgate::system
