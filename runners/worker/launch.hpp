#pragma once
#include <optional>
#include <string>

#include "core/protocol/worker.hpp"
#include "core/report/report.hpp"
#include "system/child.hpp"
#include "system/conditions.hpp"

// Starts worker processes and talks to them.
namespace upgate::runners {

using core::Kind;
using core::Phase;
using core::Status;
using core::SymptomKind;
using core::Which;
using system::Clock;

// How to launch one side's worker.
struct Worker {
  system::Invocation command;                   // without the worker's own arguments
  std::string isa;                              // empty: the best that the library finds
  fs::path library;                             // the file that the worker must load
  fs::path log;                                 // the worker's output is appended here
  std::chrono::duration<double> timeout{};      // for each step
  bool is_emulated = false;                     // if so, slowness looks like a hang
  double memory = system::read_memory_limit();  // in bytes; a sandbox would hide it from the worker
  bool only_creates = false;  // its library sees another CPU, so nothing may be executed
  Strings build_options;      // those that its library's headers record
};

// Pins the command to `threads` of the usable CPUs, one for each core where possible, and has
// OpenMP run that many threads on them.
void pin_threads(system::Invocation& command, int threads);

// The worker on threads that neither spin nor are bound to one CPU, so that others can run beside
// it.
[[nodiscard]] Worker sharing_cpus(Worker worker, int threads);
// The worker with a library that has no primitive cache, so that no creation depends on an earlier
// one.
[[nodiscard]] Worker without_cache(Worker worker);
// The worker with a library that lists the kernels that it generates.
[[nodiscard]] Worker naming_kernels(Worker worker);

[[nodiscard]] inline Clock::time_point from_now(util::Seconds span) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
}

// Thrown when a launch's deadline comes before its worker's timeout. Neither side failed.
struct DeadlinePassed {};

// One fresh worker process. A worker's crash, hang or refusal is a result: the launch records the
// first failure, and then ignores requests. The process ends with this object.
class Launch {
 public:
  // Waits until the library is loaded. Throws std::runtime_error if it is the wrong library.
  explicit Launch(const Worker& worker, Clock::time_point deadline = Clock::time_point::max());

  // Empty after a failure. Between requests, a process that executes cases is paused, since its
  // idle threads would spin on the CPUs that the other side is timed on.
  std::optional<core::protocol::Done> ask(const core::protocol::Request& request);
  // Clears a refusal, so that the worker can take the next case. One that has ended the worker
  // stays.
  void forget_refusal();
  // Lets the worker exit by itself: a damaged heap may show only then.
  void finish();

  [[nodiscard]] const std::optional<core::Failure>& failure() const { return failure_; }
  [[nodiscard]] const core::protocol::Loaded& loaded() const { return loaded_; }
  // Set while failure() is a refusal, and not a crash or a hang.
  [[nodiscard]] std::optional<core::protocol::Refusal> refusal() const {
    return failure_ ? failure_->refusal : std::nullopt;
  }
  // The implementation of the case that was prepared last.
  [[nodiscard]] const std::string& implementation() const { return implementation_; }
  // What the last request created, if it was a Screen.
  [[nodiscard]] const std::optional<core::protocol::Created>& created() const { return created_; }
  // The last step that the worker announced.
  [[nodiscard]] Phase phase() const { return phase_; }

 private:
  Launch(const Worker& worker, Clock::time_point deadline,
         std::pair<system::Channel, system::Descriptor> ends, const system::Descriptor& log);
  std::optional<core::protocol::Reply> next_reply();
  [[nodiscard]] Clock::time_point step_deadline() const;
  void record_crash_detail(const core::protocol::CrashDetail& detail);
  void record_refusal(const core::protocol::Refused& refused);
  [[nodiscard]] core::protocol::Refused explained(const core::protocol::Refused& refused,
                                                  const core::protocol::Request& request) const;
  void fail(Status status, SymptomKind symptom, const std::string& detail);
  // An empty `exit` means that the worker hangs.
  void record_end(const std::optional<system::Exit>& exit);

  system::Channel channel_;
  system::Child child_;
  std::chrono::duration<double> timeout_;
  bool is_emulated_, only_creates_;
  std::chrono::seconds grace_{};  // added to the timeout for the current step
  Clock::time_point deadline_;
  Phase phase_ = Phase::load;
  std::string implementation_;
  std::optional<core::protocol::Created> created_;
  core::Symptom symptom_;
  std::string address_;
  core::protocol::Loaded loaded_;
  Strings build_options_;
  std::optional<core::Failure> failure_;
};

}  // namespace upgate::runners
