#pragma once
#include <array>
#include <functional>
#include <vector>

#include "analysis/timing/need.hpp"

// Shares the timing budget among cases and workloads.
namespace upgate::analysis {

// Decides what each pair of launches times, and when timing is over. The schedule reads no clock,
// so it can be replayed on recordings.
class Schedule {
 public:
  // A case or a workload.
  struct Subject {
    Rule rule;             // the schedule sets `rule.subjects`
    bool alone = false;    // shares its launches with no other subject but its layers
    bool named = false;    // a workload or a named case
    util::Seconds cost{};  // a guess at what one pair takes
    // Set for a layer: the subject whose launches time it, and how often that pass calls it.
    std::optional<std::size_t> pass;
    std::int64_t calls = 1;
  };

  // When timing ends, if the caller has not stopped before.
  enum class Until {
    verdict,  // once the verdict needs no more, and the details have had a fair time
    settled,  // once nothing needs more
    stopped   // never
  };

  explicit Schedule(const std::vector<Subject>& subjects, const core::Thresholds& thresholds = {},
                    Until until = Until::settled);

  // The subjects for the next pair of launches; none when timing is over.
  [[nodiscard]] std::vector<std::size_t> next() const;
  // `cost` is empty if the observation comes from another subject's launches. Record a pass before
  // its layers.
  void record(std::size_t subject, const core::Observation& observation,
              std::optional<util::Seconds> cost);
  // next() never returns a dropped subject. Its layers get launches of their own.
  void drop(std::size_t subject) { states_.at(subject).dropped = true; }
  // The subject whose launches time this one: its pass, or else itself.
  [[nodiscard]] std::size_t launcher_of(std::size_t subject) const;

  // The speed so far, without its times. The speeds of all subjects together keep to
  // `report_error`.
  [[nodiscard]] core::Speed speed(std::size_t subject) const;
  // Fills in the result's steady speed, creation and first run. All of its observations must have
  // been recorded here.
  void conclude(std::size_t subject, core::Result& result) const;
  // The budget that would have settled this subject. Empty if it is settled.
  [[nodiscard]] std::optional<util::Seconds> budget_to_settle(std::size_t subject) const;

 private:
  // Evidence on the creation or on the first run.
  struct Startup {
    Moments log_ratios;
    Moments added;  // candidate time - baseline time, in nanoseconds
    void add(const core::Sides<util::Nanoseconds>& time);
  };
  struct State : Subject {
    Moments log_ratios;
    Moments times;  // of the faster side, in nanoseconds
    Moments costs;  // of its own launches, in seconds
    Startup creation, first_run;
    Need need = Need::gate;
    bool suspect = false, dropped = false;
    bool nearly_confirmed = false;  // a suspect whose whole interval is slower than the threshold
    std::array<util::Seconds, 4> spent{};  // for each need
  };
  // What one launcher's subjects need most, and how many of them need that. Suspects count more.
  struct Demand {
    Need need = Need::none;
    double weight = 0;
  };

  [[nodiscard]] Rule rule_of(const State& state) const;
  [[nodiscard]] Rule startup_rule(double threshold) const { return {threshold, states_.size()}; }
  [[nodiscard]] bool is_open(const Startup& startup, double threshold) const;
  void update_need(State& state) const;
  [[nodiscard]] std::vector<Demand> demands() const;
  [[nodiscard]] Need need_to_serve(const std::vector<Demand>& demands) const;
  [[nodiscard]] util::Seconds spent_on(Need need) const;
  [[nodiscard]] util::Seconds spent() const;
  [[nodiscard]] util::Seconds time_lacking(std::size_t subject) const;

  std::vector<State> states_;
  core::Thresholds thresholds_;
  Until until_;
};

// Visits the subjects of a traced report, in the order that numbers them: its workloads other than
// suites, then its cases to time. Each call gets an index into the report's workloads or cases.
void for_each_subject(const core::Report& report,
                      const std::function<void(std::size_t)>& on_workload,
                      const std::function<void(std::size_t)>& on_case);

[[nodiscard]] std::vector<Schedule::Subject> subjects_of(const core::Report& report);

}  // namespace upgate::analysis
