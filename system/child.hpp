#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "system/descriptor.hpp"
#include "util/aliases.hpp"

// Starts, signals and waits for child processes.
namespace upgate::system {

struct Invocation {
  Strings arguments;  // the first is the program's path
  std::map<std::string, std::string> environment;
  bool inherits_environment = true;
  fs::path directory;         // empty: ours
  std::vector<int> cpus;      // empty: ours
  std::int64_t memory = 0;    // bytes that each of its processes may hold; 0: no limit
  bool is_sandboxed = false;  // if so, signals and the exit are the inner program's
};

struct Exit {
  int code = 0;
  int signal = 0;  // not 0 if a signal ended the process

  [[nodiscard]] bool ok() const { return code == 0 && signal == 0; }
  // Recovers the signal that a shell, make or bubblewrap has passed on as an exit code.
  [[nodiscard]] Exit unwrapped() const;
  // "SIGSEGV" or "exit code 3".
  [[nodiscard]] std::string text() const;
};

// A child process in a session of its own, so that the terminal's Ctrl-C is never taken for a
// crash. The process is killed, even when paused, when this object or the thread that started it
// ends.
class Child {
 public:
  // `shared` stays open in the child under its own number.
  Child(const Invocation& command, const Descriptor& out, const Descriptor& err,
        const Descriptor* shared = nullptr);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Returns once every thread has stopped, or the process has ended.
  void pause() const;
  void resume() const;
  // Sends SIGQUIT.
  void quit() const;
  // Sends SIGTERM.
  void terminate() const;
  // Empty if the process still runs at the deadline.
  [[nodiscard]] std::optional<Exit> wait(Clock::time_point deadline) const;

 private:
  [[nodiscard]] int program() const;

  int pid_;
  bool is_sandboxed_;
  mutable int inner_ = 0;
};

// Ends what a killed child leaves behind. bubblewrap's init, for one, outlives a bubblewrap that is
// killed while it starts. When this object ends, it kills all children of this process, so none may
// still belong to a Child.
class OrphanReaper {
 public:
  OrphanReaper();
  OrphanReaper(const OrphanReaper&) = delete;
  OrphanReaper& operator=(const OrphanReaper&) = delete;
  ~OrphanReaper();
};

// The program's path. Throws std::runtime_error, ending in `remedy`, if PATH does not have it.
[[nodiscard]] std::string find_tool(const std::string& name, const std::string& remedy);
// The same for a program that comes in a Debian package.
[[nodiscard]] std::string find_debian_tool(const std::string& name, const std::string& package);

// The path of this program.
[[nodiscard]] std::string own_program();

}  // namespace upgate::system
