#include "runners/timing.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/gaps.hpp"
#include "analysis/subjects.hpp"
#include "runners/pair.hpp"
#include "runners/solo.hpp"

namespace upgate::runners {
namespace protocol = core::protocol;
using analysis::Schedule;
using core::Status;
using system::Clock;
namespace {

// A case or a whole pass.
struct Subject {
  core::Result* result = nullptr;
  Script script;
  core::WorkloadResult* workload = nullptr;  // set for a pass

  [[nodiscard]] std::optional<core::Sides<core::Nanoseconds>> known_time() const {
    if (result->observations.empty()) return std::nullopt;
    return analysis::median_times(result->observations, &core::Observation::time);
  }
};

// A pass starts with what its cases add up to.
void ready_pass(const core::Report& report, core::WorkloadResult& workload) {
  if (analysis::missing_cases(report, workload) > 0) return;
  for (const auto which : core::both) {
    auto& side = workload.sides[which] = {.status = Status::ok};
    for (const auto& use : workload.uses) {
      const auto& of_case = report.find_case(use.case_id).sides[which];
      side.traced_time += use.calls * of_case.traced_time;
      side.scratchpad = std::max(side.scratchpad, of_case.scratchpad);
    }
  }
}

// In the order of analysis::subjects_of.
std::vector<Subject> list_subjects(const std::vector<core::Case>& cases,
                                   const std::vector<core::Workload>& workloads,
                                   core::Report& report) {
  std::vector<Subject> subjects;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    auto& result = report.workloads.at(index);
    if (result.is_suite) continue;
    ready_pass(report, result);
    subjects.push_back({&result, script_of(workloads[index]), &result});
  }
  for (std::size_t index = 0; index < cases.size(); ++index) {
    auto& result = report.cases.at(index);
    if (result.depth != core::Depth::checked)
      subjects.push_back({&result, script_of(cases[index])});
  }
  return subjects;
}

// The subject's part of a pair of launches, for one side by itself.
std::vector<protocol::Request> solo_requests(const Subject& subject, core::Which which) {
  const auto& script = subject.script;
  std::vector<protocol::Request> requests{protocol::Place{}};
  requests.insert(requests.end(), script.cases.begin(), script.cases.end());
  if (script.chain) requests.emplace_back(*script.chain);
  const auto time = subject.known_time();
  const auto plan =
      time ? plan_blocks(*time) : BlockPlan{.rounds = 4, .blocks = 2, .iterations = {1, 1}};
  requests.insert(
      requests.end(), plan.rounds + 1,
      protocol::Time{
          .slot = script.slot(), .iterations = plan.iterations[which], .blocks = plan.blocks});
  return requests;
}

class Timing {
 public:
  Timing(core::Sides<Worker> workers, std::vector<Subject> subjects, Schedule schedule,
         core::Seconds budget, unsigned seed, const core::Report& report, core::Progress& progress)
      : workers_(std::move(workers)),
        subjects_(std::move(subjects)),
        schedule_(std::move(schedule)),
        budget_(budget),
        random_(seed),
        report_(report),
        progress_(progress) {
    core::Nanoseconds longest{};
    for (const auto& subject : subjects_) {
      const auto& [baseline, candidate] = subject.result->sides;
      longest = std::max({longest, baseline.traced_time, candidate.traced_time});
    }
    // A whole pass is one step, and a long one is no hang.
    for (const auto which : core::both)
      workers_[which].timeout += std::chrono::floor<std::chrono::seconds>(4 * longest);
    drop_failed();
  }

  // Returns how long it took.
  core::Seconds run() {
    const auto took = time_pairs();
    for (std::size_t index = 0; index < subjects_.size(); ++index)
      schedule_.conclude(index, *subjects_[index].result);
    return took;
  }

 private:
  [[nodiscard]] core::Seconds elapsed() const { return Clock::now() - start_; }

  core::Seconds time_pairs() {
    try {
      for (auto chosen = schedule_.next(); !chosen.empty(); chosen = schedule_.next())
        time_pair(chosen);
    } catch (const DeadlinePassed&) {
      return elapsed();
    }
    return elapsed();
  }

  // A pass that is given up for one of its cases says nothing either.
  void drop_failed() {
    for (std::size_t index = 0; index < subjects_.size(); ++index) {
      const auto& [result, script, workload] = subjects_[index];
      if (result->ran_on_both() && !abandoned_.contains(result) &&
          (workload == nullptr || analysis::missing_cases(report_, *workload) == 0))
        continue;
      schedule_.drop(index);
      result->observations.clear();
    }
  }

  void time_pair(std::vector<std::size_t> chosen) {
    std::ranges::shuffle(chosen, random_);
    const auto deadline = start_ + std::chrono::duration_cast<Clock::duration>(budget_);
    auto pair = std::make_unique<Pair>(workers_, deadline, random_);
    for (const auto index : chosen) {
      if (Clock::now() >= deadline) throw DeadlinePassed{};
      progress_.advance(elapsed() / budget_);
      const auto& subject = subjects_[index];
      const auto observation = pair->observe(subject.script, subject.known_time());
      if (!observation || (subject.workload != nullptr && !weigh(*pair, *subject.workload))) {
        const auto which =
            pair->failure(core::Which::candidate) ? core::Which::candidate : core::Which::baseline;
        const auto failure = pair->failure(which);
        pair.reset();
        if (failure) investigate(subject, which, *failure);
        drop_failed();
        charged_ = elapsed();
        return;
      }
      subject.result->observations.push_back(*observation);
      const auto before = std::exchange(charged_, elapsed());
      schedule_.record(index, *observation, charged_ - before);
    }
  }

  // Keeps the lowest peak of all pairs. False if a worker failed.
  static bool weigh(Pair& pair, core::WorkloadResult& workload) {
    const auto peaks = pair.weigh();
    if (!peaks) return false;
    for (const auto which : core::both) {
      auto& peak = workload.sides[which].peak_memory;
      peak = std::min(peak.value_or((*peaks)[which]), (*peaks)[which]);
    }
    return true;
  }

  // Whichever side ran first failed first, so the other is tried too before anything counts as new.
  void investigate(const Subject& subject, core::Which failed, const core::Failure& failure) {
    auto& result = *subject.result;
    const auto record = [&](core::Which which, const core::Side& found) {
      auto& side = result.sides[which];
      side.status = found.status;
      side.detail = found.detail;
      side.symptom = found.symptom;
      side.launches += found.launches;
      side.failures += found.failures;
      if (found.flaky) side.flaky = found.flaky;
    };
    const bool second_time = result.sides[failed].flaky.has_value();
    if (second_time && is_broken(failure.status)) {
      // It is known to be flaky, and would spend the budget on saying so again.
      abandoned_.insert(&result);
      return;
    }
    record(failed, is_broken(failure.status)
                       ? run_solo(workers_[failed], solo_requests(subject, failed), failure)
                       : side_with(failure));
    if (result.ran_on_both()) return;
    record(other(failed), run_solo(workers_[other(failed)], solo_requests(subject, other(failed))));
  }

  core::Sides<Worker> workers_;
  std::vector<Subject> subjects_;
  std::set<const core::Result*> abandoned_;
  Schedule schedule_;
  core::Seconds budget_;
  std::mt19937 random_;
  const core::Report& report_;
  core::Progress& progress_;
  Clock::time_point start_ = Clock::now();
  core::Seconds charged_{};  // the time that the schedule knows of
};

}  // namespace

void time_all(const core::Sides<Worker>& workers, const std::vector<core::Case>& cases,
              const std::vector<core::Workload>& workloads, std::chrono::duration<double> budget,
              unsigned seed, core::Report& report, core::Progress& progress,
              Schedule::Until until) {
  Schedule schedule(analysis::subjects_of(report), report.policy.thresholds, until);
  report.timing = Timing(workers, list_subjects(cases, workloads, report), std::move(schedule),
                         budget, seed, report, progress)
                      .run();
  for (auto& workload : report.workloads) {
    if (!workload.ran_on_both() || !workload.observations.empty()) continue;
    for (const auto which : core::both) workload.sides[which].status = Status::not_run;
  }
}

}  // namespace upgate::runners
