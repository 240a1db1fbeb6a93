#include "kernels/process/crash_handler.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "kernels/process/cpuid_trap.hpp"
#include "kernels/process/guard.hpp"
#include "kernels/process/jit_map.hpp"

// The heap may be what broke, so nothing here allocates.
namespace upgate::kernels {
namespace {
using core::protocol::CrashDetail;
using Text = std::array<char, 256>;

int crash_channel = -1;
std::atomic<int> fatal_signal = 0;

void send(CrashDetail::Kind kind, const Text& text) {
  std::array<char, 2 * sizeof(Text)> line{};
  // protocol::encode() would allocate, so the message is written by hand.
  const int length = std::snprintf(line.data(), line.size(), "crash %d %zu %s \n", kind,
                                   std::strlen(text.data()), text.data());
  if (write(crash_channel, line.data(), length) < 0) crash_channel = -1;
}

void send_frame(const void* code) {
  Text text{};
  Dl_info info{};
  if (dladdr(code, &info) != 0) {
    const char* slash = std::strrchr(info.dli_fname, '/');
    (void)std::snprintf(
        text.data(), text.size(), "%s+0x%tx%s%s", slash == nullptr ? info.dli_fname : slash + 1,
        static_cast<const char*>(code) - static_cast<const char*>(info.dli_fbase),
        info.dli_sname == nullptr ? "" : " ", info.dli_sname == nullptr ? "" : info.dli_sname);
  } else if (find_jit_kernel(code, text)) {
    send(CrashDetail::kernel, text);
  } else {
    (void)std::snprintf(text.data(), text.size(), "generated code");
  }
  send(CrashDetail::frame, text);
}

void die(int /*alarm*/) {
  (void)std::signal(fatal_signal, SIG_DFL);
  (void)std::raise(fatal_signal);
}

void on_fatal_signal(int number, siginfo_t* info, void* context) {
  if (number == SIGILL && info->si_code > 0 && answer_trap(context)) return;
  // Several threads often fail together. The first reports, and the alarm ends it if it hangs.
  if (int none = 0; !fatal_signal.compare_exchange_strong(none, number)) {
    for (;;) pause();
  }
  alarm(2);
  adopt_jit_map();
  if (Text text{}; number == SIGSEGV && info->si_code > 0 && describe_address(info->si_addr, text))
    send(CrashDetail::address, text);
  std::array<void*, 18> frames{};
  const int count = backtrace(frames.data(), frames.size());
  constexpr int own_frames = 2;
  for (int i = own_frames; i < count; ++i) send_frame(frames[i]);
  die(0);
}

}  // namespace

void install_crash_handler(int channel) {
  crash_channel = channel;
  static std::array<char, std::size_t{1} << 16U> spare_stack{};
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGQUIT})
    sigaction(number, &action, nullptr);
  (void)std::signal(SIGALRM, die);
}

void prepare_crash_handler() {
  adopt_jit_map();
  void* frame = nullptr;
  backtrace(&frame, 1);
}

}  // namespace upgate::kernels
