#include "analysis/timing/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/forecast.hpp"

namespace upgate::analysis {
using util::Seconds;
namespace {

// A launch this long has repaid its start-up, and the next can be chosen on newer evidence.
constexpr Seconds longest_launch{2};
// A subject joins a launch if its own turn would come within this factor of the leader's.
constexpr double joining_slack = 1.5;
constexpr double urgency = 4;

}  // namespace

void Schedule::Startup::add(const core::Sides<util::Nanoseconds>& time) {
  if (time.baseline.count() <= 0 || time.candidate.count() <= 0) return;
  evidence.add(std::log(time.baseline / time.candidate));
  added.add((time.candidate - time.baseline).count());
}

Schedule::Schedule(const std::vector<Subject>& subjects, const core::Thresholds& thresholds,
                   Until until)
    : thresholds_(thresholds), until_(until) {
  for (const auto& subject : subjects) states_.push_back({subject});
}

// A weighted Bonferroni correction: the suspects share half of the report's error, and all subjects
// share the other half. Only the screening pairs set the weights, and only the confirming pairs are
// tested, so the choice of suspects adds no bias.
Rule Schedule::rule_of(const State& state) const {
  auto rule = state.rule;
  rule.subjects = 2 * (state.suspect ? suspects_ : states_.size());
  return rule;
}

// Most creations are too short to time well. Only a start-up that looks slower keeps its subject
// open.
bool Schedule::is_open(const Startup& startup, double threshold) const {
  return util::Nanoseconds(startup.added.mean) > least_startup_loss &&
         -startup.evidence.all.mean > std::log1p(threshold) &&
         assess(startup.evidence, startup_rule(threshold)).change == Change::inconclusive;
}

bool Schedule::is_open(const State& state) const {
  if (state.dropped) return false;
  if (until_ == Until::stopped) return true;
  const auto rule = rule_of(state);
  return !(is_settled(assess(state.evidence, rule), rule) || is_sharp(state.evidence, rule)) ||
         is_open(state.creation, thresholds_[Kind::creation_time]) ||
         is_open(state.first_run, thresholds_[Kind::first_run]);
}

// The verdict needs a narrow interval for each named subject, so a wide interval is urgent.
double Schedule::priority(const State& state) {
  const double radius = state.evidence.all.radius(interval_error).value_or(INFINITY);
  const bool vague = 2 * radius > std::log(policy::excluded_slowdown);
  return state.weight * (state.suspect || (state.named && vague) ? urgency : 1);
}

// Stride scheduling: each open subject gets time in proportion to its priority. The cost of the
// coming pair counts as spent, so that a subject on a slow reference kernel cannot starve the rest.
std::vector<std::size_t> Schedule::next() const {
  std::vector<std::pair<Seconds, std::size_t>> turns;
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const auto& state = states_[index];
    if (is_open(state)) turns.emplace_back((state.spent + state.cost) / priority(state), index);
  }
  if (turns.empty()) return {};
  std::ranges::sort(turns);
  const auto [first_turn, leader] = turns.front();
  if (states_[leader].alone) return {leader};

  std::vector<std::size_t> chosen;
  Seconds length{};
  for (const auto& [turn, index] : turns) {
    if (turn > joining_slack * first_turn || length > longest_launch) break;
    if (states_[index].alone) continue;
    chosen.push_back(index);
    length += states_[index].cost;
  }
  return chosen;
}

void Schedule::record(std::size_t subject, const core::Observation& observation, Seconds cost) {
  auto& state = states_.at(subject);
  auto& evidence = state.evidence;
  evidence.add(observation.log_ratio);
  state.creation.add(observation.creation);
  state.first_run.add(observation.first_run);
  state.spent += cost;
  state.cost = state.spent / evidence.all.count;
  state.lacking.reset();
  if (evidence.all.count != screening_pairs) return;
  state.suspect = std::abs(evidence.screening.mean) > std::log1p(state.rule.threshold / 2);
  suspects_ += state.suspect ? 1 : 0;
}

core::Speed Schedule::speed(std::size_t subject) const {
  const auto& state = states_.at(subject);
  return assess(state.evidence, rule_of(state));
}

void Schedule::conclude(std::size_t subject, core::Result& result) const {
  using core::Observation;
  const auto& state = states_.at(subject);
  if (result.observations.empty()) return;
  const auto with_time = [&](core::Speed speed, auto time) {
    if (speed.change) speed.time = median_times(result.observations, time);
    return speed;
  };
  result.creation =
      with_time(assess(state.creation.evidence, startup_rule(thresholds_[Kind::creation_time])),
                &Observation::creation);
  result.first_run =
      with_time(assess(state.first_run.evidence, startup_rule(thresholds_[Kind::first_run])),
                &Observation::first_run);
  result.speed = with_time(speed(subject), &Observation::time);
  result.speed.detectable = detectable_change(state.evidence, rule_of(state));
  if (result.speed.change == Change::inconclusive)
    result.speed.budget_needed = budget_to_settle(subject);
}

Seconds Schedule::time_lacking(const State& state) const {
  if (!state.lacking) {
    const auto pairs = pairs_to_settle(state.evidence, rule_of(state)) - state.evidence.all.count;
    state.lacking = is_open(state) ? state.cost * pairs : Seconds{};
  }
  return *state.lacking;
}

// While this subject is timed, every other subject takes its share of the time until it is settled.
std::optional<Seconds> Schedule::budget_to_settle(std::size_t subject) const {
  const auto& own = states_.at(subject);
  if (is_sharp(own.evidence, rule_of(own))) return std::nullopt;
  const auto last_turn = (own.spent + time_lacking(own)) / priority(own);
  Seconds budget{};
  for (const auto& state : states_)
    budget +=
        std::clamp(last_turn * priority(state), state.spent, state.spent + time_lacking(state));
  return budget;
}

}  // namespace upgate::analysis
