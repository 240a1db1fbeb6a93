#pragma once
#include <vector>

#include "analysis/timing/speedup.hpp"

namespace upgate::analysis {

// Decides what each pair of launches times, and when timing is over. It keeps no clock, so that it
// can be replayed on recordings.
class Schedule {
 public:
  // A case or a whole pass.
  struct Subject {
    Rule rule;             // `subjects` is the schedule's to set
    double weight = 1;     // its claim on the budget
    bool alone = false;    // it shares no launch
    bool named = false;    // it gets a narrow interval before the rest do
    util::Seconds cost{};  // a guess at what one pair takes
  };

  // Until everything is settled, or else for as long as it is asked.
  enum class Until { settled, stopped };

  explicit Schedule(const std::vector<Subject>& subjects, const core::Thresholds& thresholds = {},
                    Until until = Until::settled);

  // The subjects for the next pair of launches; none when there is nothing more to learn.
  [[nodiscard]] std::vector<std::size_t> next() const;
  void record(std::size_t subject, const core::Observation& observation, util::Seconds cost);
  // It is never offered again.
  void drop(std::size_t subject) { states_.at(subject).dropped = true; }

  // Without times. Together, these speeds keep to `report_error`.
  [[nodiscard]] core::Speed speed(std::size_t subject) const;
  // Fills in the result's three speeds from its observations, which were all recorded here.
  void conclude(std::size_t subject, core::Result& result) const;
  // How long the timing would have had to be for this subject to be settled. Empty where more time
  // would not help.
  [[nodiscard]] std::optional<util::Seconds> budget_to_settle(std::size_t subject) const;

 private:
  // Creation or the first run.
  struct Startup {
    Evidence evidence;
    Moments added;  // nanoseconds
    void add(const core::Sides<util::Nanoseconds>& time);
  };
  struct State : Subject {
    Evidence evidence;
    Startup creation, first_run;
    util::Seconds spent{};
    bool suspect = false, dropped = false;
    mutable std::optional<util::Seconds> lacking;  // until the next record
  };

  [[nodiscard]] Rule rule_of(const State& state) const;
  [[nodiscard]] Rule startup_rule(double threshold) const { return {threshold, states_.size()}; }
  [[nodiscard]] bool is_open(const Startup& startup, double threshold) const;
  [[nodiscard]] bool is_open(const State& state) const;
  [[nodiscard]] static double priority(const State& state);
  [[nodiscard]] util::Seconds lacking(const State& state) const;

  std::vector<State> states_;
  core::Thresholds thresholds_;
  Until until_;
  std::size_t suspects_ = 0;
};

}  // namespace upgate::analysis
