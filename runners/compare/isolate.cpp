#include "runners/compare/isolate.hpp"

#include "cases/verbose/partition.hpp"
#include "system/files.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace protocol = core::protocol;
namespace {

// Memory bugs depend on the heap's layout, so a failure is steady even if a few launches pass.
constexpr int most_launches = 12, most_escapes = 3;
constexpr std::size_t most_trace_lines = 6;

// A crash says most about a fault, and a hang least.
int rank_of(Status failure) {
  return failure == Status::crashed ? 2 : failure == Status::wrong ? 1 : 0;
}

core::Side run_once(const Worker& worker, const std::vector<protocol::Request>& requests) {
  Launch launch(worker);
  core::Side side;
  for (const auto& request : requests) {
    const auto done = launch.ask(request);
    if (!done) break;
    if (done->scratchpad >= 0) side.scratchpad = done->scratchpad;
    if (std::holds_alternative<protocol::Weigh>(request)) side.peak_memory = done->bytes;
    if (!done->blocks.empty()) side.traced_time = util::Nanoseconds(done->blocks[0].nanoseconds);
  }
  launch.finish();
  return side_of(launch, side);
}

}  // namespace

core::Side side_with(const core::Failure& failure) {
  core::Side side;
  side.set_outcome(failure);
  return side;
}

core::Side side_of(const Launch& launch, core::Side side) {
  side.set_outcome(launch.failure().value_or(core::Failure{.status = Status::ok}));
  side.implementation = launch.implementation();
  side.created = !side.implementation.empty() && launch.phase() != Phase::create;
  side.launches = 1;
  side.failures = is_broken(side.status) ? 1 : 0;
  return side;
}

core::Side ask_to_check(Launch& launch, const protocol::Request& request) {
  const auto done = launch.ask(request);
  auto side = side_of(launch);
  launch.forget_refusal();
  if (!done) return side;
  side.traced_time = util::Nanoseconds(done->nanoseconds);
  if (done->scratchpad >= 0) side.scratchpad = done->scratchpad;
  side.created = true;
  if (std::holds_alternative<protocol::Create>(request)) return side;
  const auto& outcome = done->outcome;
  side.checked = static_cast<protocol::Outcome::Coverage>(outcome.coverage);
  side.sizes = outcome.sizes;
  if (outcome.error > 0) side.error = outcome.error;
  if (outcome.symptom == SymptomKind::none) return side;
  side.set_outcome({Status::wrong,
                    outcome.detail,
                    {.kind = outcome.symptom, .phase = Phase::execute, .index = outcome.index}});
  side.failures = 1;
  return side;
}

core::Side settle(const core::Side& failed, const Attempt& attempt, int in_a_row) {
  auto worst = failed;
  core::Side passed;
  int launches = 1;
  int failures = 1;
  int hangs = failed.status == Status::timeout ? 1 : 0;
  const auto is_steady = [&] {
    return hangs > 1 ||
           failures >= (failures == launches ? in_a_row : most_launches - most_escapes);
  };
  for (; !is_steady() && launches - failures <= most_escapes; ++launches) {
    auto side = attempt();
    if (!is_broken(side.status)) {
      passed = std::move(side);
      continue;
    }
    hangs += side.status == Status::timeout ? 1 : 0;
    // The first failure may come from a shared launch, so the second replaces it, unless the second
    // is a hang. Later failures replace it only if they rank higher.
    const bool replaces_first = ++failures == 2 && side.status != Status::timeout;
    if (replaces_first || rank_of(side.status) > rank_of(worst.status)) worst = std::move(side);
  }
  if (!is_steady()) passed.flaky = worst.failure();
  auto side = is_steady() ? worst : passed;
  side.launches = launches;
  side.failures = failures;
  return side;
}

core::Side run_isolated(const Worker& worker, const std::vector<protocol::Request>& requests,
                        const std::optional<core::Failure>& earlier) {
  const auto attempt = [&] { return run_once(worker, requests); };
  const auto first = earlier ? side_with(*earlier) : attempt();
  return is_broken(first.status) ? settle(first, attempt) : first;
}

Worker tracing(Worker worker) {
  // Level 2 adds creation.
  for (const auto* name : verbose_variables) worker.command.environment[name] = "2";
  return worker;
}

TraceReader::TraceReader(const Worker& worker, const cases::Case& traced)
    : log_(worker.log), is_reorder_(traced.problem.kind == "reorder") {
  system::append_file(log_, "# " + traced.id + "\n");
  start_ = fs::file_size(log_);
}

void TraceReader::annotate(core::Side& side) const {
  for (const auto& line : util::split(util::trim(system::read_file(log_, start_)), '\n')) {
    if (line.empty() || util::contains(line, ",info,")) continue;
    // The case's own line is the last, after the reorders of its data. Older releases print none
    // for a GEMM. A line is printed after its primitive ran, so the last before a crash is
    // another's.
    const bool ran = side.status == Status::ok || side.status == Status::wrong;
    if (ran && util::contains(line, "_verbose,") && util::contains(line, ",exec,") &&
        (is_reorder_ || !util::contains(line, ",reorder,")))
      side.trace = line;
    // A check ends by creating its primitive a second time.
    side.cached.reset();
    if (util::contains(line, "cache_hit,") || util::contains(line, "cache_miss,"))
      side.cached = util::contains(line, "cache_hit,");
    if (!is_broken(side.status)) continue;
    auto& lines = side.symptom.trace;
    if (lines.size() == most_trace_lines) lines.erase(lines.begin());
    lines.push_back(line);
  }
  // Only the trace names the kernel of a fused graph.
  if (const auto kernel = cases::verbose::partition_kernel(side.trace);
      !kernel.empty() && side.implementation == "graph:fused")
    side.implementation = kernel;
}

core::Side trace_case(const Worker& worker, const cases::Case& traced) {
  const TraceReader reader(worker, traced);
  // The peak is reset, because the plain copies from which the worker fills its tensors are not the
  // library's memory.
  auto side = run_isolated(tracing(worker),
                           {protocol::Prepare{.problem = traced.problem},
                            protocol::Weigh{.restart = true}, protocol::Time{}, protocol::Weigh{}});
  reader.annotate(side);
  return side;
}

}  // namespace upgate::runners
