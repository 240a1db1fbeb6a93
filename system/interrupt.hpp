#pragma once
#include <chrono>

namespace upgate::system {

using Clock = std::chrono::steady_clock;

// Thrown out of every wait once a signal has asked upgate to end, so that destructors clean up.
// It is no std::exception, so that no error handler takes it for a failure.
struct Interrupted {
  int signal;
};

// Turns SIGINT, SIGTERM and SIGHUP into Interrupted. Call once, from main.
void catch_interrupts();
void throw_if_interrupted();
// Lets waits work again, for an orderly end. A second signal interrupts that too.
void forget_interrupt();
void sleep_for(Clock::duration duration);

}  // namespace upgate::system
