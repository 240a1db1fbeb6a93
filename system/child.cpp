#include "system/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <ranges>

#include "system/environment.hpp"
#include "util/ranges.hpp"

namespace upgate::system {
namespace {

// As NAME=VALUE.
Strings variables_for(const Invocation& command) {
  auto environment = command.environment;
  if (command.inherits_environment) environment.merge(all_variables());
  return util::map(environment, [](auto& entry) { return entry.first + "=" + entry.second; });
}

// With the null pointer at the end that execve expects.
std::vector<char*> pointers_to(Strings& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

bool has_running_thread(int pid) {
  std::error_code gone;
  for (fs::directory_iterator thread(fmt::format("/proc/{}/task", pid), gone), end; thread != end;
       thread.increment(gone)) {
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

// posix_spawn cannot set the death signal, the limits or the CPUs, so this forks.
Child::Child(const Invocation& command, const Descriptor& out, const Descriptor& err,
             const Descriptor* shared)
    : is_sandboxed_(command.is_sandboxed) {
  // bubblewrap may end before its processes do, and then upgate must reap them.
  if (is_sandboxed_) prctl(PR_SET_CHILD_SUBREAPER, 1);
  auto arguments = command.arguments;
  auto variables = variables_for(command);
  const auto argv = pointers_to(arguments);
  const auto envp = pointers_to(variables);
  cpu_set_t cpus{};
  for (const int cpu : command.cpus) CPU_SET(cpu, &cpus);
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null");
  const auto action = "start " + arguments.front();
  // The child writes its errno to this pipe if it fails. A successful execve closes the pipe.
  std::array ends{-1, -1};
  const Descriptor failures(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, action);
  Descriptor childs_end(ends[1], action);

  const int parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot " + action);
  if (pid_ == 0) {
    // Another thread may have held a lock during the fork, so only system calls are safe here.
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
    // Last, since this copy of upgate may be over the limit. It fails only if ours is lower.
    if (ready && command.memory > 0) setrlimit(RLIMIT_DATA, &memory);
    if (ready) execve(argv[0], argv.data(), envp.data());
    std::ignore = write(childs_end.number(), &errno, sizeof errno);
    _exit(EXIT_FAILURE);
  }
  childs_end = {};
  if (int error = 0; read(failures.number(), &error, sizeof error) > 0) {
    waitpid(pid_, nullptr, 0);
    throw std::system_error(error, std::generic_category(), "cannot " + action);
  }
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
  // The inner program is not our child, so its number may have passed to another process.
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

OrphanReaper::OrphanReaper() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

// Orphans go to the first thread. Each that dies hands its own children to us.
OrphanReaper::~OrphanReaper() {
  const auto children = fmt::format("/proc/self/task/{}/children", getpid());
  for (int orphan = 0; std::ifstream(children) >> orphan;) {
    if (kill(orphan, SIGKILL) != 0 || waitpid(orphan, nullptr, 0) < 0) return;
  }
}

std::string find_tool(const std::string& name, const std::string& remedy) {
  const auto folders = variable("PATH").value_or("");
  for (const auto folder : std::views::split(folders, ':')) {
    const auto file = fs::path(folder.begin(), folder.end()) / name;
    std::error_code absent;
    if (fs::is_regular_file(file, absent) && access(file.c_str(), X_OK) == 0)
      return fs::absolute(file);
  }
  throw std::runtime_error("'" + name + "' is not on PATH. " + remedy);
}

std::string own_program() {
  // Asked once, since an upgrade replaces the file under a running service.
  static const auto path = fs::read_symlink("/proc/self/exe").string();
  return path;
}

std::string find_debian_tool(const std::string& name, const std::string& package) {
  return find_tool(name, "Install it with: apt-get install " + package);
}

}  // namespace upgate::system
