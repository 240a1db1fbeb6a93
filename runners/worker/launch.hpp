#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "core/protocol/worker.hpp"
#include "core/report/report.hpp"
#include "system/child.hpp"

namespace upgate::runners {

// How to launch one side's worker.
struct Worker {
  system::Invocation command;               // without the worker's own arguments
  std::string isa;                          // empty: the best that the library finds
  std::filesystem::path library;            // what it must have loaded
  std::filesystem::path log;                // its output is appended here
  std::chrono::duration<double> timeout{};  // for each step
  bool is_emulated = false;                 // then slowness cannot be told from a hang
};

// Pins the command to `threads` of the usable CPUs, one for each core where possible, and has
// OpenMP run that many threads on them.
void pin_threads(system::Invocation& command, int threads);

// The detail of a step that an emulated worker did not end. That worker takes no further request.
inline constexpr std::string_view too_slow_to_emulate =
    "it hangs, or is too slow to emulate; raise --timeout";

// Thrown when a launch's deadline comes before its worker's timeout. It is nobody's failure.
struct DeadlinePassed {};

// One fresh worker process. A worker's crash, hang or refusal is a result: the launch records the
// first, and does nothing from then on. The process ends with this object.
class Launch {
 public:
  // Waits until the library is loaded. Throws std::runtime_error if it is the wrong one.
  explicit Launch(const Worker& worker,
                  system::Clock::time_point deadline = system::Clock::time_point::max());

  // Empty after a failure. Between requests the process is paused, since its idle threads would
  // spin on the CPUs that the other side is timed on.
  std::optional<core::protocol::Done> ask(const core::protocol::Request& request);
  // A worker that only refused a case can take the next.
  void forget_refusal();
  // Lets the worker exit by itself: a damaged heap may show only then.
  void finish();

  [[nodiscard]] const std::optional<core::Failure>& failure() const { return failure_; }
  [[nodiscard]] const core::protocol::Loaded& loaded() const { return loaded_; }
  // Of the case that was prepared last.
  [[nodiscard]] const std::string& implementation() const { return implementation_; }
  // The last that was announced.
  [[nodiscard]] const std::string& step() const { return step_; }

 private:
  Launch(const Worker& worker, system::Clock::time_point deadline,
         std::pair<system::Channel, system::Descriptor> ends, const system::Descriptor& log);
  std::optional<core::protocol::Reply> next_reply();
  [[nodiscard]] system::Clock::time_point step_deadline() const;
  void follow(const core::protocol::CrashDetail& trail);
  void fail(core::Status status, const std::string& symptom, const std::string& detail);
  // Without an exit, the worker hangs.
  void record_end(const std::optional<system::Exit>& exit);

  system::Channel channel_;
  system::Child child_;
  std::chrono::duration<double> timeout_;
  bool is_emulated_;
  std::chrono::seconds grace_{};  // on top of it, for the current step
  system::Clock::time_point deadline_;
  std::string step_ = "load";
  std::string implementation_;
  core::Symptom symptom_;
  std::string address_;
  core::protocol::Loaded loaded_;
  std::optional<core::Failure> failure_;
};

}  // namespace upgate::runners
