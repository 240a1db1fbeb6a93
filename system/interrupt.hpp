#pragma once
#include <chrono>
#include <future>
#include <thread>

// Turns the signals that end upgate into an exception.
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
// Lets waits work again, for an orderly shutdown. A second signal interrupts the shutdown too.
void forget_interrupt();
void sleep_for(Clock::duration duration);

// Runs work that never checks for interrupts, such as reading a large file or a pipe. After
// Interrupted, the work goes on in a thread until the process ends, so it must own all that it uses
// and write nothing.
template <class Work>
auto interruptibly(Work work) {
  std::packaged_task<std::invoke_result_t<Work>()> task(std::move(work));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
    throw_if_interrupted();
  throw_if_interrupted();
  return result.get();
}

}  // namespace upgate::system
