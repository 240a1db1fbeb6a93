#pragma once
#include <vector>

#include "analysis/timing/speedup.hpp"

// Shares the timing budget among cases and workloads.
namespace upgate::analysis {

// Decides what each pair of launches times, and when timing is over. The schedule reads no clock,
// so it can be replayed on recordings.
class Schedule {
 public:
  // A case or a whole pass.
  struct Subject {
    Rule rule;             // the schedule sets `rule.subjects`
    double weight = 1;     // relative share of the budget
    bool alone = false;    // gets launches of its own
    bool named = false;    // gets a narrow interval before the others do
    util::Seconds cost{};  // a guess at what one pair takes
  };

  // Whether timing ends once every subject is settled, or only when the caller stops.
  enum class Until { settled, stopped };

  explicit Schedule(const std::vector<Subject>& subjects, const core::Thresholds& thresholds = {},
                    Until until = Until::settled);

  // The subjects for the next pair of launches; none when there is nothing more to learn.
  [[nodiscard]] std::vector<std::size_t> next() const;
  void record(std::size_t subject, const core::Observation& observation, util::Seconds cost);
  // next() never returns a dropped subject.
  void drop(std::size_t subject) { states_.at(subject).dropped = true; }

  // The speed so far, without its times. The speeds of all subjects together keep to
  // `report_error`.
  [[nodiscard]] core::Speed speed(std::size_t subject) const;
  // Fills in the result's steady speed, creation and first run. All of its observations must have
  // been recorded here.
  void conclude(std::size_t subject, core::Result& result) const;
  // The budget that would have settled this subject. Empty if more time would not help.
  [[nodiscard]] std::optional<util::Seconds> budget_to_settle(std::size_t subject) const;

 private:
  // Evidence on the creation or on the first run.
  struct Startup {
    Evidence evidence;
    Moments added;  // candidate time - baseline time, in nanoseconds
    void add(const core::Sides<util::Nanoseconds>& time);
  };
  struct State : Subject {
    Evidence evidence;
    Startup creation, first_run;
    util::Seconds spent{};
    bool suspect = false, dropped = false;
    mutable std::optional<util::Seconds> lacking;  // caches time_lacking() until the next record
  };

  [[nodiscard]] Rule rule_of(const State& state) const;
  [[nodiscard]] Rule startup_rule(double threshold) const { return {threshold, states_.size()}; }
  [[nodiscard]] bool is_open(const Startup& startup, double threshold) const;
  [[nodiscard]] bool is_open(const State& state) const;
  [[nodiscard]] static double priority(const State& state);
  [[nodiscard]] util::Seconds time_lacking(const State& state) const;

  std::vector<State> states_;
  core::Thresholds thresholds_;
  Until until_;
  std::size_t suspects_ = 0;
};

// The subjects of a traced report: its workloads other than suites, then its cases to time, each in
// the report's order.
[[nodiscard]] std::vector<Schedule::Subject> subjects_of(const core::Report& report);

}  // namespace upgate::analysis
