#include "system/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace upgate::system {
namespace {
std::atomic<int> received = 0;
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int number) { received = number; });
    // nohup asks us to outlive the terminal.
    if (signal == SIGHUP && before == SIG_IGN) (void)std::signal(signal, SIG_IGN);
  }
}

void throw_if_interrupted() {
  if (const int signal = received; signal != 0) throw Interrupted{signal};
}

void forget_interrupt() { received = 0; }

void sleep_for(Clock::duration duration) {
  std::this_thread::sleep_for(duration);
  throw_if_interrupted();
}

}  // namespace upgate::system
