// Calls the library as a server does: from several threads, through the primitive cache.
#include <future>
#include <latch>

#include "kernels/api/threading.hpp"
#include "kernels/process/guard.hpp"
#include "kernels/reference/check.hpp"
#include "kernels/worker/requests.hpp"

UPGATE_MAY_LACK(get_primitive_cache_capacity)
UPGATE_MAY_LACK(set_primitive_cache_capacity)

namespace upgate::kernels {
namespace {

// A caller goes on for several of the scheduler's slices, so that calls overlap even on one CPU.
constexpr std::chrono::milliseconds least_time{20};
constexpr int least_runs = 4, most_runs = 1000;
constexpr std::size_t most_distinct_results = 4;

// The bytes of all that a layer writes, apart from its scratch memory.
using Written = std::vector<std::vector<std::byte>>;

void for_each_output(const Layer& layer, const auto& visit) {
  for (std::size_t index = 0; const auto& argument : layer.plan->arguments) {
    const auto bytes = layer.memories[index++].bytes();
    if (argument.written && argument.tensor.present()) visit(bytes);
  }
}

Written written_by(const Layer& layer) {
  Written written;
  for_each_output(layer, [&](auto bytes) { written.emplace_back(bytes.begin(), bytes.end()); });
  return written;
}

void restore(const Layer& layer, const Written& written) {
  auto next = written.begin();
  for_each_output(layer,
                  [&](auto bytes) { std::memcpy(bytes.data(), next++->data(), bytes.size()); });
}

bool holds(const Layer& layer, const Written& written) {
  bool is_same = true;
  auto next = written.begin();
  for_each_output(layer, [&](auto bytes) {
    is_same = std::memcmp(bytes.data(), next++->data(), bytes.size()) == 0 && is_same;
  });
  return is_same;
}

// Equal results are checked only once, and after all runs, so that the callers stay in the library.
core::protocol::Outcome run_as_caller(const cases::Problem& problem, Purpose purpose,
                                      std::latch& started, std::latch& prepared) {
  Layer layer;
  {
    // The others must not wait for a caller that was refused.
    const std::shared_ptr<void> at_the_end(nullptr, [&](void*) { prepared.count_down(); });
    started.arrive_and_wait();
    join_threading();
    layer = prepare(problem, purpose, [](auto&&) {}).layer;
  }
  const auto before = written_by(layer);
  std::vector<Written> results;
  prepared.wait();
  const auto end = std::chrono::steady_clock::now() + least_time;
  for (int runs = 0; runs < most_runs && results.size() < most_distinct_results &&
                     (runs < least_runs || std::chrono::steady_clock::now() < end);
       ++runs) {
    restore(layer, before);
    layer.run();
    if (std::ranges::none_of(results, std::bind_front(holds, std::cref(layer))))
      results.push_back(written_by(layer));
  }
  core::protocol::Outcome outcome;
  for (const auto& result : results) {
    restore(layer, result);
    if (outcome.symptom == core::protocol::SymptomKind::none)
      outcome = inspect(problem, layer, full_budget);
  }
  if (const auto damage = damaged_canary(); !damage.empty())
    report(outcome, core::protocol::SymptomKind::overrun, damage);
  return outcome;
}

void empty_cache() {
  if (!exists(::dnnl_set_primitive_cache_capacity)) return;
  constexpr auto action = "emptying the primitive cache";
  int capacity = 0;
  check(::dnnl_get_primitive_cache_capacity(&capacity), action);
  check(::dnnl_set_primitive_cache_capacity(0), action);
  check(::dnnl_set_primitive_cache_capacity(capacity), action);
}

}  // namespace

void crowd_cache(const cases::Problem& problem, const Say& say) {
  // The first to be created stays in the cache, so none may equal the problem itself.
  std::vector<cases::Problem> neighbours;
  if (!problem.post_ops.empty()) {
    for (auto& post_op : neighbours.emplace_back(problem).post_ops) post_op.alpha += 1;
    neighbours.emplace_back(problem).post_ops.clear();
  }
  if (problem.kind == "eltwise") neighbours.emplace_back(problem).alpha += 1;
  for (const auto& neighbour : neighbours) {
    try {
      create(neighbour, Purpose::checking, say);
    } catch (const Unsupported&) {
      continue;
    }
  }
}

void check_callers(const cases::Problem& problem, const Say& say,
                   core::protocol::Outcome& outcome) {
  say(core::protocol::Step{core::protocol::Phase::execute});
  // Each round starts on a cold cache, so that the callers race to fill it.
  empty_cache();
  for (const auto purpose : {Purpose::checking, Purpose::sharing}) {
    std::latch started(problem.callers);
    std::latch prepared(problem.callers);
    std::vector<std::future<core::protocol::Outcome>> callers;
    for (auto own = problem; own.caller < problem.callers; ++own.caller)
      callers.push_back(std::async(std::launch::async, run_as_caller, own, purpose,
                                   std::ref(started), std::ref(prepared)));
    for (auto& caller : callers) {
      const auto found = caller.get();
      if (found.symptom == core::protocol::SymptomKind::none) continue;
      report(
          outcome, found.symptom,
          "with " + std::to_string(problem.callers) + " threads calling at once, " + found.detail,
          found.index);
    }
  }
}

}  // namespace upgate::kernels
