#include "runners/solo.hpp"

#include "core/text.hpp"
#include "system/files.hpp"

namespace upgate::runners {
namespace protocol = core::protocol;
using core::Status;
namespace {

// Memory bugs depend on the heap and need not show in every launch. A hang costs a whole timeout.
int retries_after(Status status) { return status == Status::timeout ? 1 : 4; }

core::Side run_once(const Worker& worker, const std::vector<protocol::Request>& requests) {
  Launch launch(worker);
  core::Side side;
  for (const auto& request : requests) {
    const auto done = launch.ask(request);
    if (!done) break;
    if (std::holds_alternative<protocol::Prepare>(request)) side.scratchpad = done->bytes;
    if (std::holds_alternative<protocol::Weigh>(request)) side.peak_memory = done->bytes;
    if (!done->blocks.empty()) side.traced_time = core::Nanoseconds(done->blocks[0].nanoseconds);
  }
  launch.finish();
  const auto outcome = launch.failure().value_or(core::Failure{.status = Status::ok});
  side.status = outcome.status;
  side.detail = outcome.detail;
  side.implementation = launch.implementation();
  return side;
}

// The data's reorders come before the case's own line.
std::string last_execution(const std::string& trace) {
  std::string last;
  for (const auto& line : core::split(trace, '\n')) {
    if (core::contains(line, "_verbose,") && core::contains(line, ",exec,")) last = line;
  }
  return last;
}

}  // namespace

core::Side run_solo(const Worker& worker, const std::vector<protocol::Request>& requests,
                    std::optional<core::Failure> earlier) {
  core::Side side;
  if (!earlier) {
    side = run_once(worker, requests);
    if (!is_broken(side.status)) return side;
    earlier = {side.status, side.detail};
  }
  for (int left = retries_after(earlier->status); left > 0; --left) {
    side = run_once(worker, requests);
    if (side.status != Status::ok) return side;
  }
  side.flaky = earlier;
  return side;
}

core::Side trace_case(Worker worker, const core::Case& traced) {
  // Level 2 adds creation. Early 2.x reads only the first name.
  worker.command.environment["DNNL_VERBOSE"] = "2";
  worker.command.environment["ONEDNN_VERBOSE"] = "2";
  system::append_file(worker.log, "# " + traced.id + "\n");
  const auto start = std::filesystem::file_size(worker.log);
  // The plain copies from which the worker fills its tensors are not the library's memory.
  auto side =
      run_solo(worker, {protocol::Prepare{.problem = traced.problem},
                        protocol::Weigh{.restart = true}, protocol::Time{}, protocol::Weigh{}});
  // A line is printed after its primitive ran, so the last one before a failure is an innocent's.
  if (side.status == Status::ok) side.trace = last_execution(system::read_file(worker.log, start));
  return side;
}

}  // namespace upgate::runners
