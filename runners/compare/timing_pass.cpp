#include <algorithm>
#include <utility>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/schedule.hpp"
#include "analysis/timing/weighted_workload.hpp"
#include "analysis/verdict/verdict.hpp"
#include "runners/compare/isolate.hpp"
#include "runners/compare/passes.hpp"
#include "runners/worker/pair.hpp"
#include "util/ranges.hpp"

namespace upgate::runners {
namespace protocol = core::protocol;
using analysis::Schedule;
namespace {

// Under a small budget, a pass gets fewer runs in each pair, so that there is room for this many
// pairs of each workload.
constexpr int pairs_to_fit = 6;
// The share of the memory that parked pairs may hold. A working pair may take four fifths.
constexpr double most_parked = 0.125;

// A case or a workload.
struct Subject {
  core::Result* result = nullptr;
  Script script;
  core::WorkloadResult* workload = nullptr;  // set for a workload
  CommandTrial* command = nullptr;
  std::vector<analysis::PassObservation> pairs;  // of a pass
  std::unique_ptr<Pair> parked;                  // the last of them, stopped

  [[nodiscard]] std::optional<core::Sides<util::Nanoseconds>> known_time() const {
    if (result->observations.empty()) return std::nullopt;
    return analysis::median_times(result->observations, &core::Observation::time);
  }
};

// Marks a whole pass as ready to time. Its first guesses of time and scratchpad come from its
// cases.
void ready_pass(const core::Report& report, core::WorkloadResult& workload) {
  if (workload.facts.command || !analysis::can_be_timed(report, workload)) return;
  for (const auto which : core::both) {
    auto& side = workload.sides[which] = {.status = Status::ok};
    if (workload.facts.is_counted) continue;
    for (const auto& use : workload.uses) {
      const auto& of_case = report.find_case(use.case_id).sides[which];
      side.traced_time += use.calls * of_case.traced_time;
      side.scratchpad = std::max(side.scratchpad, of_case.scratchpad);
    }
  }
}

std::vector<Subject> list_subjects(const std::vector<cases::Case>& cases,
                                   const std::vector<core::Workload>& workloads,
                                   CommandTrials* commands, core::Report& report) {
  std::vector<Subject> subjects;
  const auto add_workload = [&](std::size_t index) {
    auto& result = report.workloads[index];
    ready_pass(report, result);
    subjects.push_back({&result,
                        result.facts.is_counted ? Script{} : script_of(workloads.at(index)),
                        &result, result.facts.command ? &commands->at(index) : nullptr});
  };
  const auto add_case = [&](std::size_t index) {
    subjects.push_back({&report.cases[index], script_of(cases.at(index))});
  };
  analysis::for_each_subject(report, add_workload, add_case);
  return subjects;
}

// The requests that one side gets for this subject in a pair of launches.
std::vector<protocol::Request> isolated_requests(const Subject& subject, Which which) {
  const auto& script = subject.script;
  std::vector<protocol::Request> requests{protocol::Place{}};
  util::append(requests, script.cases);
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
  Timing(core::Sides<Worker> workers, const std::vector<cases::Case>& cases,
         std::vector<Subject> subjects, Schedule schedule, util::Seconds budget, unsigned seed,
         core::Report& report, util::Progress& progress)
      : workers_(std::move(workers)),
        cases_(cases),
        subjects_(std::move(subjects)),
        schedule_(std::move(schedule)),
        budget_(budget),
        random_(seed),
        report_(report),
        progress_(progress) {
    util::Nanoseconds longest{};
    for (const auto& subject : subjects_) {
      const auto& [baseline, candidate] = subject.result->sides;
      longest = std::max({longest, baseline.traced_time, candidate.traced_time});
    }
    // A whole pass is a single step, and a long pass must not count as a hang.
    for (const auto which : core::both)
      workers_[which].timeout += std::chrono::floor<std::chrono::seconds>(4 * longest);
    drop_failed();
  }

  // Returns how long it took.
  util::Seconds run() {
    const auto took = time_pairs();
    for (std::size_t index = 0; index < subjects_.size(); ++index) conclude(index);
    return took;
  }

 private:
  [[nodiscard]] util::Seconds elapsed() const { return Clock::now() - start_; }

  void conclude(std::size_t index) {
    const auto& subject = subjects_[index];
    schedule_.conclude(index, *subject.result);
    if (!subject.pairs.empty()) analysis::apportion(subject.pairs, *subject.workload);
    const auto launcher = schedule_.launcher_of(index);
    if (launcher != index && !subject.result->observations.empty())
      report_.find_case(subject.result->id).timed_in = subjects_[launcher].workload->name;
  }

  util::Seconds time_pairs() {
    try {
      for (auto chosen = schedule_.next(); !chosen.empty(); chosen = schedule_.next()) {
        const auto& leader = subjects_[chosen[0]];
        if (leader.command != nullptr) {
          time_command(chosen[0]);
        } else if (leader.workload == nullptr) {
          time_cases(chosen);
        } else if (leader.workload->facts.is_counted) {
          time_counted(chosen[0]);
        } else {
          time_pass(chosen[0]);
        }
      }
    } catch (const DeadlinePassed&) {
      return elapsed();
    }
    return elapsed();
  }

  // Drops the subjects that failed, with their observations. A whole pass is also dropped once too
  // few of its cases run.
  void drop_failed() {
    for (std::size_t index = 0; index < subjects_.size(); ++index) {
      auto* result = subjects_[index].result;
      const auto* workload = subjects_[index].workload;
      if (result->ran_on_both() && !result->is_too_flaky &&
          (workload == nullptr || analysis::can_be_timed(report_, *workload)))
        continue;
      schedule_.drop(index);
      result->observations.clear();
    }
  }

  [[nodiscard]] Clock::time_point deadline() const {
    return start_ + std::chrono::duration_cast<Clock::duration>(budget_);
  }

  void keep_to_budget() {
    if (Clock::now() >= deadline()) throw DeadlinePassed{};
    progress_.advance(elapsed() / budget_);
  }

  // Charges the subject all the time since the last charge.
  void record(std::size_t index, const core::Observation& observation) {
    subjects_[index].result->observations.push_back(observation);
    const auto since = std::exchange(charged_, elapsed());
    schedule_.record(index, observation, charged_ - since);
  }

  // For an observation from another subject's launches.
  void record_free(std::size_t index, const core::Observation& observation) {
    subjects_[index].result->observations.push_back(observation);
    schedule_.record(index, observation, std::nullopt);
  }

  [[nodiscard]] std::optional<std::size_t> subject_of(const std::string& case_id) const {
    const auto found = std::ranges::find(subjects_, &report_.find_case(case_id), &Subject::result);
    return found == subjects_.end() ? std::nullopt : std::optional(found - subjects_.begin());
  }

  // Ends the pair in which a worker failed at this subject.
  void give_up(std::unique_ptr<Pair>& pair, const Subject& subject) {
    const auto which = pair->failure(Which::candidate) ? Which::candidate : Which::baseline;
    const auto failure = pair->failure(which);
    pair.reset();
    // The failure must not come again for lack of the memory that these hold.
    for (auto& each : subjects_) each.parked.reset();
    if (failure) investigate(subject, which, *failure);
    drop_failed();
    charged_ = elapsed();
  }

  // Empty after a failure, which ends the pair.
  std::optional<core::Observation> observe(std::unique_ptr<Pair>& pair, const Subject& subject) {
    keep_to_budget();
    const auto observation = pair->observe(subject.script, subject.known_time());
    if (!observation) give_up(pair, subject);
    return observation;
  }

  // A virtual machine may give free memory back to its host within seconds, and getting it again
  // takes ten times as long as preparing a model. So a pair holds its memory for the model's next.
  void park(Subject& subject, std::unique_ptr<Pair> pair) {
    subject.parked = std::move(pair);
    double held = 0;
    for (const auto& each : subjects_) {
      if (!each.parked) continue;
      for (const auto which : core::both)
        held += static_cast<double>(each.result->sides[which].peak_memory.value_or(0));
    }
    if (held > most_parked * workers_.baseline.memory) subject.parked.reset();
  }

  void time_pass(std::size_t index) {
    keep_to_budget();
    auto& subject = subjects_[index];
    auto& workload = *subject.workload;
    const auto guesses = util::map(workload.uses, [&](const core::Use& use) {
      const auto& [baseline, candidate] = report_.find_case(use.case_id).sides;
      return (baseline.traced_time + candidate.traced_time) / 2;
    });
    const auto workloads = std::ranges::distance(report_.without_suites());
    subject.parked.reset();
    auto pair = std::make_unique<Pair>(workers_, deadline(), random_);
    const auto pass =
        pair->observe_pass(subject.script, guesses, budget_ / (pairs_to_fit * workloads));
    if (!pass || !weigh(*pair, workload)) return give_up(pair, subject);
    park(subject, std::move(pair));
    subject.pairs.push_back(*pass);
    record(index, pass->whole);
    for (std::size_t place = 0; place < workload.uses.size(); ++place) {
      const auto layer = subject_of(workload.uses[place].case_id);
      if (layer && schedule_.launcher_of(*layer) == index) record_free(*layer, pass->cases[place]);
    }
  }

  void time_cases(std::vector<std::size_t> chosen) {
    std::ranges::shuffle(chosen, random_);
    auto pair = std::make_unique<Pair>(workers_, deadline(), random_);
    for (const auto index : chosen) {
      const auto observation = observe(pair, subjects_[index]);
      if (!observation) return;
      record(index, *observation);
    }
  }

  // Times a workload of call counts. A drawn case that is a subject itself keeps the observation
  // too, unless a pass times it.
  void time_counted(std::size_t index) {
    auto draws = analysis::draw_cases(report_, *subjects_[index].workload, random_);
    if (draws.empty()) return schedule_.drop(index);
    std::ranges::shuffle(draws, random_);
    auto pair = std::make_unique<Pair>(workers_, deadline(), random_);
    std::vector<core::Observation> observations;
    for (const auto& draw : draws) {
      auto& result = report_.find_case(draw.case_id);
      const auto observation =
          observe(pair, {&result, script_of(cases_[&result - report_.cases.data()])});
      if (!observation) return;
      observations.push_back(*observation);
      const auto own = subject_of(draw.case_id);
      if (own && schedule_.launcher_of(*own) == *own) record_free(*own, *observation);
    }
    record(index, analysis::weighted_sum(draws, observations));
  }

  void time_command(std::size_t index) {
    keep_to_budget();
    if (const auto observation = subjects_[index].command->observe(deadline(), random_))
      return record(index, *observation);
    drop_failed();
    charged_ = elapsed();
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

  // The side that ran first also failed first, so the other side is tried before a failure counts
  // as new.
  void investigate(const Subject& subject, Which failed, const core::Failure& failure) {
    auto& result = *subject.result;
    const auto keep = [&](Which which, const core::Side& found) {
      auto& side = result.sides[which];
      side.set_outcome(found.failure());
      side.launches += found.launches;
      side.failures += found.failures;
      if (found.flaky) side.flaky = found.flaky;
    };
    const bool second_time = result.sides[failed].flaky.has_value();
    if (second_time && is_broken(failure.status)) {
      // The subject is already known to be flaky. Settling that again would waste the budget.
      result.is_too_flaky = true;
      return;
    }
    keep(failed, is_broken(failure.status)
                     ? run_isolated(workers_[failed], isolated_requests(subject, failed), failure)
                     : side_with(failure));
    if (result.ran_on_both()) return;
    keep(other(failed),
         run_isolated(workers_[other(failed)], isolated_requests(subject, other(failed))));
  }

  core::Sides<Worker> workers_;
  const std::vector<cases::Case>& cases_;
  std::vector<Subject> subjects_;
  Schedule schedule_;
  util::Seconds budget_;
  std::mt19937 random_;
  core::Report& report_;
  util::Progress& progress_;
  Clock::time_point start_ = Clock::now();
  util::Seconds charged_{};  // the time that has been charged to subjects
};

}  // namespace

void time_all(const core::Sides<Worker>& workers, const std::vector<cases::Case>& cases,
              const std::vector<core::Workload>& workloads, std::chrono::duration<double> budget,
              unsigned seed, core::Report& report, util::Progress& progress, Schedule::Until until,
              CommandTrials* commands) {
  Schedule schedule(analysis::subjects_of(report), report.policy.thresholds, until);
  report.timing = Timing(workers, cases, list_subjects(cases, workloads, commands, report),
                         std::move(schedule), budget, seed, report, progress)
                      .run();
  for (auto& workload : report.workloads) {
    workload.metric = analysis::median_metric(workload.observations);
    if (workload.facts.command || !workload.ran_on_both() || !workload.observations.empty())
      continue;
    for (const auto which : core::both) workload.sides[which].status = Status::not_run;
  }
}

}  // namespace upgate::runners
