#pragma once
#include <functional>
#include <vector>

#include "runners/worker/launch.hpp"

// Launches that hold one case, so that nothing else can be to blame.
namespace upgate::runners {

using Attempt = std::function<core::Side()>;

// Tells a steady failure from a flaky one, by further attempts after `failed`. It is steady once
// `in_a_row` have failed, or 9 of 12; a hang, which costs a whole timeout, once 2 have. Else the
// side is ok, and marked flaky.
inline constexpr int usual_in_a_row = 6;
[[nodiscard]] core::Side settle(const core::Side& failed, const Attempt& attempt,
                                int in_a_row = usual_in_a_row);

// Runs the requests, and settles a failure. `earlier` is one that they have had elsewhere.
[[nodiscard]] core::Side run_solo(const Worker& worker,
                                  const std::vector<core::protocol::Request>& requests,
                                  const std::optional<core::Failure>& earlier = {});

// Each era reads another.
inline constexpr std::array verbose_variables{"MKLDNN_VERBOSE", "DNNL_VERBOSE", "ONEDNN_VERBOSE"};

// The worker under the library's verbose tracing, which goes to its log.
[[nodiscard]] Worker tracing(Worker worker);

// Reads what a worker logs about one case.
class TraceReader {
 public:
  TraceReader(const Worker& worker, const cases::Case& traced);
  // Gives an ok side its execution line, and a failure the last lines.
  void annotate(core::Side& side) const;

 private:
  std::filesystem::path log_;
  std::uintmax_t start_;
};

// Runs a case once as it would be timed, traced, and weighs its memory.
[[nodiscard]] core::Side trace_case(const Worker& worker, const cases::Case& traced);

[[nodiscard]] core::Side side_with(const core::Failure& failure);
// The side as the launch has left it.
[[nodiscard]] core::Side side_of(const Launch& launch, core::Side side = {});

}  // namespace upgate::runners
