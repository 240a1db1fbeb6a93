#include "system/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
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
#include <fstream>
#include <mutex>

namespace upgate::system {
namespace bp = boost::process;
namespace {

bool has_running_thread(int pid) {
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", pid), gone), end;
       thread != end; thread.increment(gone)) {
    std::string facts;
    std::getline(std::ifstream(thread->path() / "stat"), facts);
    const auto state = facts.find_first_not_of(") ", facts.rfind(')'));
    if (state != std::string::npos && (facts[state] == 'R' || facts[state] == 'S')) return true;
  }
  return false;
}

}  // namespace

Exit Exit::unwrapped() const {
  for (const int number : {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV}) {
    if (code == 128 + number) return {.signal = number};
  }
  return *this;
}

std::string Exit::text() const {
  if (signal == 0) return "exit code " + std::to_string(code);
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? std::string("SIG") + name : "signal " + std::to_string(signal);
}

Child::Child(const Invocation& command, const Descriptor& out, const Descriptor& err,
             const Descriptor* shared)
    : is_sandboxed_(command.is_sandboxed) {
  // bubblewrap may end before its processes do, which are then ours to wait for.
  if (is_sandboxed_) prctl(PR_SET_CHILD_SUBREAPER, 1);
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
    const rlimit memory{.rlim_cur = static_cast<rlim_t>(command.memory),
                        .rlim_max = static_cast<rlim_t>(command.memory)};
    // Libraries open sockets that a child would inherit.
    if (!command.inherits_environment) close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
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
    // Last, since this copy of us may be past it. It fails only where we have a lower limit.
    if (command.memory > 0) setrlimit(RLIMIT_DATA, &memory);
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
  while (is_sandboxed_ && waitpid(-pid_, nullptr, 0) > 0) continue;
}

// bubblewrap starts the sandbox's init, and that starts the program.
int Child::program() const {
  if (is_sandboxed_ && inner_ == 0) {
    int init = 0;
    std::ifstream(fmt::format("/proc/{0}/task/{0}/children", pid_)) >> init;
    std::ifstream(fmt::format("/proc/{0}/task/{0}/children", init)) >> inner_;
  }
  // It is not our child, so its number may have passed to another process.
  return inner_ != 0 && getsid(inner_) == pid_ ? inner_ : pid_;
}

void Child::pause() const {
  const int pid = program();
  if (is_sandboxed_ && pid == pid_) return;
  kill(pid, SIGSTOP);
  if (siginfo_t info{}; pid == pid_) waitid(P_PID, pid_, &info, WSTOPPED | WEXITED | WNOWAIT);
  const auto limit = Clock::now() + std::chrono::seconds(1);
  while (pid != pid_ && has_running_thread(pid) && Clock::now() < limit) sched_yield();
}

void Child::resume() const { kill(program(), SIGCONT); }

void Child::quit() const { kill(program(), SIGQUIT); }

void Child::terminate() const { kill(program(), SIGTERM); }

std::optional<Exit> Child::wait(Clock::time_point deadline) const {
  for (;; sleep_for(std::chrono::milliseconds(1))) {
    siginfo_t info{};
    if (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot wait for a child process");
    }
    if (info.si_pid != 0) {
      if (info.si_code != CLD_EXITED) return Exit{.signal = info.si_status};
      const Exit exit{.code = info.si_status};
      return is_sandboxed_ ? exit.unwrapped() : exit;
    }
    if (Clock::now() >= deadline) return std::nullopt;
  }
}

std::string find_tool(const std::string& name, const std::string& remedy) {
  const auto found = bp::search_path(name);
  if (found.empty()) throw std::runtime_error("'" + name + "' is not on PATH. " + remedy);
  return std::filesystem::absolute(found).string();
}

std::string own_program() {
  // Asked once, since an upgrade replaces the file under a running service.
  static const auto path = std::filesystem::read_symlink("/proc/self/exe").string();
  return path;
}

std::string find_debian_tool(const std::string& name, const std::string& package) {
  return find_tool(name, "Install it with: apt-get install " + package);
}

}  // namespace upgate::system
