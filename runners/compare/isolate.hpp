#pragma once
#include <functional>
#include <vector>

#include "runners/worker/launch.hpp"

// Runs one case in launches of its own, so that no other case can be to blame.
namespace upgate::runners {

using Attempt = std::function<core::Side()>;

// Tells a steady failure from a flaky failure, by making further attempts after `failed`. The
// failure is steady once `in_a_row` attempts, or 9 of 12, have failed. A hang costs a whole
// timeout, so 2 hangs are enough. Otherwise the side is ok, and marked flaky.
inline constexpr int usual_in_a_row = 6;
[[nodiscard]] core::Side settle(const core::Side& failed, const Attempt& attempt,
                                int in_a_row = usual_in_a_row);

// Runs the requests in a fresh launch, and settles any failure. `earlier` is a failure that the
// same requests had in a shared launch.
[[nodiscard]] core::Side run_isolated(const Worker& worker,
                                      const std::vector<core::protocol::Request>& requests,
                                      const std::optional<core::Failure>& earlier = {});

// Each era of the library reads a different variable.
inline constexpr std::array verbose_variables{"MKLDNN_VERBOSE", "DNNL_VERBOSE", "ONEDNN_VERBOSE"};

// The worker under the library's verbose tracing, which goes to its log.
[[nodiscard]] Worker tracing(Worker worker);

// Reads what a worker logs about one case.
class TraceReader {
 public:
  TraceReader(const Worker& worker, const cases::Case& traced);
  // Gives a side that ran its line of the trace, and a broken side the last lines of the log.
  void annotate(core::Side& side) const;

 private:
  fs::path log_;
  std::uintmax_t start_;
  bool is_reorder_;
};

// Runs a case once as it would be timed, under tracing, and measures its memory.
[[nodiscard]] core::Side trace_case(const Worker& worker, const cases::Case& traced);

[[nodiscard]] core::Side side_with(const core::Failure& failure);
// `side`, updated with the launch's outcome.
[[nodiscard]] core::Side side_of(const Launch& launch, core::Side side = {});
// Asks for a Check, a Screen or a Create. After a refusal, the launch can take the next case.
[[nodiscard]] core::Side ask_to_check(Launch& launch, const core::protocol::Request& request);

}  // namespace upgate::runners
