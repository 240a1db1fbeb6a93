#include "system/child.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <csignal>
#include <cstring>
#include <mutex>

namespace upgate::system {
namespace bp = boost::process;

std::string Exit::text() const {
  if (signal == 0) return "exit code " + std::to_string(code);
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? std::string("SIG") + name : "signal " + std::to_string(signal);
}

Child::Child(const Command& command, const Descriptor& out, const Descriptor& err,
             const Descriptor* shared) {
  auto environment = command.inherits_environment
                         ? bp::environment(boost::this_process::environment())
                         : bp::environment();
  for (const auto& [name, value] : command.environment) environment[name] = value;

  cpu_set_t cpus{};
  for (const int cpu : command.cpus) CPU_SET(cpu, &cpus);
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null");

  // Boost.Process cannot pass an empty argument, so it is handed the finished vector.
  auto arguments = command.arguments;
  std::vector<char*> vector(arguments.size() + 1);
  std::ranges::transform(arguments, vector.begin(), [](std::string& text) { return text.data(); });

  const auto set_up = [&, parent = getpid()](auto& executor) {
    executor.cmd_line = vector.data();
    const rlimit no_core_dumps{};
    const bool ready =
        setsid() >= 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        setrlimit(RLIMIT_CORE, &no_core_dumps) == 0 && dup2(nothing.number(), STDIN_FILENO) >= 0 &&
        dup2(out.number(), STDOUT_FILENO) >= 0 && dup2(err.number(), STDERR_FILENO) >= 0 &&
        (shared == nullptr || fcntl(shared->number(), F_SETFD, 0) == 0) &&
        (command.directory.empty() || chdir(command.directory.c_str()) == 0) &&
        (command.cpus.empty() || sched_setaffinity(0, sizeof cpus, &cpus) == 0);
    if (!ready) {
      executor.set_error(std::error_code(errno, std::generic_category()), "setting up");
      _exit(EXIT_FAILURE);
    }
  };

  std::error_code error;
  // Boost.Process opens a pipe that another thread's child could inherit, and so keep open.
  static std::mutex starting;
  const std::scoped_lock one_at_a_time(starting);
  bp::child child(bp::exe = command.arguments.front(), environment,
                  bp::extend::on_exec_setup = set_up, error);
  if (error) throw std::system_error(error, "cannot start " + command.arguments.front());
  // Boost.Process cannot pause a child, and its timed waits are deprecated as unreliable.
  pid_ = child.id();
  child.detach();
}

// The child is reaped only here, so its number cannot pass to another process while we use it.
Child::~Child() {
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Child::pause() const {
  kill(pid_, SIGSTOP);
  siginfo_t info{};
  waitid(P_PID, pid_, &info, WSTOPPED | WEXITED | WNOWAIT);
}

void Child::resume() const { kill(pid_, SIGCONT); }

void Child::quit() const { kill(pid_, SIGQUIT); }

std::optional<Exit> Child::wait(Clock::time_point deadline) const {
  for (;; sleep_for(std::chrono::milliseconds(1))) {
    siginfo_t info{};
    if (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot wait for a child process");
    }
    if (info.si_pid != 0) {
      return info.si_code == CLD_EXITED ? Exit{.code = info.si_status}
                                        : Exit{.signal = info.si_status};
    }
    if (Clock::now() >= deadline) return std::nullopt;
  }
}

std::string find_tool(const std::string& name, const std::string& remedy) {
  const auto found = bp::search_path(name);
  if (found.empty()) throw std::runtime_error("'" + name + "' is not on PATH. " + remedy);
  return std::filesystem::absolute(found).string();
}

std::string find_debian_tool(const std::string& name, const std::string& package) {
  return find_tool(name, "Install it with: apt-get install " + package);
}

}  // namespace upgate::system
