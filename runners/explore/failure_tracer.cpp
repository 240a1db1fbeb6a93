#include "runners/explore/failure_tracer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/findings/findings.hpp"
#include "analysis/triggers/trigger_search.hpp"
#include "cases/ranges/point.hpp"
#include "runners/compare/passes.hpp"
#include "runners/explore/sampler.hpp"
#include "util/text.hpp"

namespace upgate::runners {
using core::Origin;
namespace {

// Failures with one implementation and symptom are one finding, which gets this many triggers at
// most.
constexpr int most_new_triggers = 5, most_old_triggers = 1;
// The launches in which a failure may show again before it is given up.
constexpr int repeating_launches = 3;

std::string full_cause(const core::Finding& finding) {
  return name_of(finding.origin) + finding.cause;
}

// Some releases number their kernels, and a kernel's number depends on what ran before it.
std::optional<core::Finding> failure_in(const std::string& id, core::Sides<core::Side> sides) {
  for (const auto which : core::both) {
    auto& kernel = sides[which].symptom.kernel;
    kernel = kernel.substr(0, kernel.find('.'));
  }
  return analysis::failure_of(id, sides);
}

// Flaky failures and gained cases are not traced.
std::optional<core::Finding> traceable(const std::string& id,
                                       const core::Sides<core::Side>& sides) {
  if (analysis::gravity_of(sides) == 0) return std::nullopt;
  auto found = failure_in(id, sides);
  if (!found || found->origin == Origin::flaky ||
      sides.candidate.refusal == core::protocol::Refusal::not_built)
    return std::nullopt;
  return found;
}

bool is_like(const std::optional<core::Finding>& found, const core::Finding& first) {
  return found && found->origin == first.origin &&
         found->is(core::Category::refusal) == first.is(core::Category::refusal);
}

// With `stays`, the smallest case must have the first one's implementation.
analysis::Trial failure_trial(Sampler& sampler, const cases::Case& tried,
                              const core::Finding& first, bool stays) {
  using Answer = analysis::Trial::Answer;
  const auto sample = sampler.take(tried);
  if (const auto found = traceable(tried.id, sample.sides); found && is_like(found, first)) {
    return {Answer::shows,
            found->kind == first.kind && (!stays || found->implementation == first.implementation),
            found->implementation};
  }
  // A lost case is named after the baseline's implementation, which it lost.
  const bool is_lost = first.is(core::Category::refusal);
  const auto& side =
      sample.sides[first.origin == Origin::fixed || is_lost ? Which::baseline : Which::candidate];
  const bool is_right = is_lost ? sample.ran_on_both() : side.status == Status::ok;
  return {is_right ? Answer::absent : Answer::unknown, false, side.implementation};
}

// Shrinking may slip to another bug, whose trigger then leaves out the first case.
std::optional<core::Trigger> failure_trigger(const core::Sides<Worker>& workers,
                                             const cases::Case& failed, const core::Finding& first,
                                             Clock::time_point deadline) try {
  Sampler sampler(workers, deadline);
  const auto search = [&](bool stays) {
    return analysis::find_trigger(failed, analysis::Limits::exact, [&](const cases::Case& tried) {
      return failure_trial(sampler, tried, first, stays);
    });
  };
  auto trigger = search(false);
  if (!trigger || analysis::meets(*trigger, failed, first.implementation) ||
      failure_trial(sampler, cases::parse_case(trigger->smallest), first, true).is_alike)
    return trigger;
  return search(true);
} catch (const DeadlinePassed&) {
  return std::nullopt;
}

bool repeats_alone(const core::Sides<Worker>& workers, const cases::Case& failed,
                   const core::Finding& first) {
  for (int left = repeating_launches; left > 0; --left) {
    if (is_like(traceable(failed.id, Sampler(workers).take(failed).sides), first)) return true;
  }
  return false;
}

}  // namespace

FailureTracer::FailureTracer(const core::Sides<Worker>& workers, Lanes& lanes,
                             ReportBuilder builder)
    : workers_(workers), lanes_(lanes), builder_(builder) {}

void FailureTracer::add(const cases::Case& failed, const core::Sides<core::Side>& sides,
                        int threads, bool is_reported) {
  auto finding = traceable(failed.id, sides);
  if (!finding) return;
  auto& known = primitives_[failed.problem.kind];
  // Only the whole timeout shows a hang, and one that would not block is not worth that wait.
  if (!is_reported && finding->kind == Kind::timeout && finding->origin != Origin::introduced)
    return known.unanswered.add(failed.id);
  seen_.insert(full_cause(*finding));
  finding->symptom.reset();
  known.waiting.push_back({failed, *finding, threads, is_reported});
}

void FailureTracer::trace_one(const Lane& lane, const Failed& failure, Clock::time_point deadline,
                              OfPrimitive& known) {
  const auto& failed = failure.failed;
  const auto& finding = failure.finding;
  const auto own_cause = full_cause(finding);
  const auto has_own_cause = [&](const Traced& each) {
    return each.own_causes.contains(own_cause);
  };
  auto* traced = util::find_if(known.traced, [&](const Traced& each) {
    const auto& cause = each.cause;
    return cause.kind == finding.kind && cause.origin == finding.origin && cause.trigger &&
           analysis::meets(*cause.trigger, failed, finding.implementation);
  });
  // Each trial of a hang would take a whole timeout.
  const bool may_search = Clock::now() < deadline && finding.kind != Kind::timeout;
  const int most = !may_search                            ? 1
                   : finding.origin == Origin::introduced ? most_new_triggers
                                                          : most_old_triggers;
  if (traced == nullptr && std::ranges::count_if(known.traced, has_own_cause) >= most)
    traced = util::find_if(known.traced, has_own_cause);
  if (traced == nullptr) {
    const auto workers = lane.workers(failure.threads);
    if (!failure.is_reported && finding.kind != Kind::timeout &&
        !repeats_alone(workers, failed, finding)) {
      known.unrepeated.add(failed.id);
      return;
    }
    const auto trigger =
        may_search ? failure_trigger(workers, failed, finding, deadline) : std::nullopt;
    traced = &known.traced.emplace_back(
        Traced{{.kind = finding.kind, .origin = finding.origin, .trigger = trigger},
               {own_cause},
               {failed},
               failure.threads});
    if (trigger)
      traced->unconfirmed.insert(traced->unconfirmed.begin(), cases::parse_case(trigger->smallest));
  }
  if (failure.is_reported) traced->cause.cases.push_back(failed.id);
}

// The whole timeout is spent only on a case that needs it.
core::Sides<core::Side> FailureTracer::check(const cases::Case& failed,
                                             const Traced& traced) const {
  if (traced.cause.kind != Kind::timeout) {
    auto sides = check_each({impatient(workers_.baseline), impatient(workers_.candidate)}, {failed},
                            traced.threads)
                     .front();
    if (sides.baseline.status != Status::timeout && sides.candidate.status != Status::timeout)
      return sides;
  }
  return check_each(workers_, {failed}, traced.threads).front();
}

// The first case that fails in the usual check stands for the cause.
void FailureTracer::confirm(Traced& traced) {
  auto& report = builder_.report;
  auto& cause = traced.cause;
  for (const auto& each : std::exchange(traced.unconfirmed, {})) {
    const bool is_new = !builder_.has(each.id);
    const auto sides = is_new ? check(each, traced) : report.find_case(each.id).sides;
    const auto finding = failure_in(each.id, sides);
    if (!finding) continue;
    if (is_new) {
      auto& result = builder_.add(each);
      result.sides = sides;
      if (traced.threads != report.threads) result.threads = traced.threads;
    }
    if (finding->origin != cause.origin) continue;
    cause.kind = finding->kind;
    cause.key = finding->cause;
    std::erase(cause.cases, each.id);
    cause.cases.insert(cause.cases.begin(), each.id);
    return;
  }
}

void FailureTracer::trace(Clock::time_point deadline) {
  for (const bool is_new : {true, false}) {
    std::vector<std::future<void>> tasks;
    tasks.reserve(primitives_.size());
    for (auto& entry : primitives_) {
      tasks.push_back(lanes_.start([&known = entry.second, is_new, deadline](const Lane& lane) {
        std::ranges::stable_sort(known.waiting, {}, [](const Failed& each) {
          return cases::elements_of(each.failed.problem);
        });
        for (const auto& failure : known.waiting) {
          if ((failure.finding.origin == Origin::introduced) == is_new)
            trace_one(lane, failure, deadline, known);
        }
      }));
    }
    for (auto& task : tasks) task.get();
  }
  for (auto& [name, known] : primitives_) {
    known.waiting.clear();
    for (auto& traced : known.traced) {
      const auto first = traced.unconfirmed.empty() ? "" : traced.unconfirmed.back().id;
      confirm(traced);
      if (!traced.cause.key.empty()) continue;
      (traced.cause.kind == Kind::timeout ? known.only_slow : known.unrepeated).add(first);
    }
    // A later failure of the same sort then gets a chance of its own.
    std::erase_if(known.traced, [](const Traced& each) { return each.cause.key.empty(); });
  }
}

void FailureTracer::conclude() {
  auto& report = builder_.report;
  const auto list = [&](const Dropped& dropped, const char* noun, const char* reason) {
    if (dropped.count == 0) return;
    report.left_out.push_back(
        {fmt::format("{} such as {}", util::counted(dropped.count, noun), dropped.last), reason});
  };
  for (const auto& [name, known] : primitives_) {
    list(known.unrepeated, "failure", "in a launch of its own, it did not fail in the same way");
    list(known.unanswered, "generated case",
         "the baseline hangs on it, or is very slow; name it with --case");
    list(known.only_slow, "generated case",
         "the candidate was very slow on it, but did not hang; time it with --case");
    for (const auto& traced : known.traced) report.causes.push_back(traced.cause);
  }
}

}  // namespace upgate::runners
