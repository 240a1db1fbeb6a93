#include "analysis/timing/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/findings/findings.hpp"
#include "analysis/timing/forecast.hpp"
#include "util/ranges.hpp"

namespace upgate::analysis {
using util::Seconds;
namespace {

// A launch this long has repaid its start-up, and the next can be chosen on newer evidence.
constexpr Seconds longest_launch{2};
// A subject joins a launch if its own turn would come within this factor of the leader's.
constexpr double joining_slack = 1.5;
constexpr double suspect_weight = 4;
// While the gate waits, screening gets one second for this many of the gate's. Without that, a
// workload that never settles would hide a case that has become a hundred times slower.
constexpr double gate_to_screening = 7;
// Under Until::verdict, details go on until both of these have passed.
constexpr Seconds usual_length{45}, least_for_details{20};
// A slowdown that only lacks its confirmation may go on to this.
constexpr Seconds longest_to_confirm{80};
// A layer's change does not matter if it is a smaller share of its pass than this.
constexpr double least_share_of_pass = 1e-4;

}  // namespace

void Schedule::Startup::add(const core::Sides<util::Nanoseconds>& time) {
  if (time.baseline.count() <= 0 || time.candidate.count() <= 0) return;
  log_ratios.add(std::log(time.baseline / time.candidate));
  added.add((time.candidate - time.baseline).count());
}

// A weighted Bonferroni correction: the named subjects share half of the report's error, and the
// others share the other half.
Schedule::Schedule(const std::vector<Subject>& subjects, const core::Thresholds& thresholds,
                   Until until)
    : thresholds_(thresholds), until_(until) {
  const std::size_t named = std::ranges::count(subjects, true, &Subject::named);
  for (const auto& subject : subjects) {
    auto& state = states_.emplace_back(State{subject});
    state.rule.subjects = 2 * (subject.named ? named : subjects.size() - named);
    update_need(state);
  }
}

std::size_t Schedule::launcher_of(std::size_t subject) const {
  const auto pass = states_.at(subject).pass;
  return pass && !states_.at(*pass).dropped ? *pass : subject;
}

// A tiny layer's threshold rises to the least change that would matter to its pass.
Rule Schedule::rule_of(const State& state) const {
  auto rule = state.rule;
  if (!state.pass || state.times.mean <= 0) return rule;
  const double share =
      static_cast<double>(state.calls) * state.times.mean / states_[*state.pass].times.mean;
  rule.threshold = std::max(rule.threshold, least_share_of_pass / share);
  return rule;
}

// Most creations are too short to time well. Only a start-up that looks slower keeps its subject
// open.
bool Schedule::is_open(const Startup& startup, double threshold) const {
  return util::Nanoseconds(startup.added.mean) > least_startup_loss &&
         -startup.log_ratios.mean > std::log1p(threshold) &&
         assess(startup.log_ratios, startup_rule(threshold)).change == Change::inconclusive;
}

void Schedule::update_need(State& state) const {
  if (until_ == Until::stopped) return;
  const auto rule = rule_of(state);
  const auto speed = assess(state.log_ratios, rule);
  state.need = need_of(speed, rule, state.named);
  state.suspect = is_suspect(speed);
  state.nearly_confirmed =
      state.suspect && speed.interval && speed.interval->high < 1 / (1 + rule.threshold);
  if (is_open(state.creation, thresholds_[Kind::creation_time]) ||
      is_open(state.first_run, thresholds_[Kind::first_run]))
    state.need = std::min(state.need, Need::detail);
}

std::vector<Schedule::Demand> Schedule::demands() const {
  const bool is_late = until_ == Until::verdict && spent() >= usual_length &&
                       spent_on(Need::detail) >= least_for_details;
  const bool may_confirm = spent() < longest_to_confirm;
  std::vector<Demand> demands(states_.size());
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const auto& state = states_[index];
    auto& demand = demands[launcher_of(index)];
    if (state.dropped || state.need > demand.need) continue;
    if (state.need == Need::detail && is_late && !(state.nearly_confirmed && may_confirm)) continue;
    if (state.need < demand.need) demand = {state.need};
    demand.weight += state.suspect ? suspect_weight : 1;
  }
  return demands;
}

Seconds Schedule::spent_on(Need need) const {
  Seconds sum{};
  for (const auto& state : states_) sum += state.spent.at(static_cast<std::size_t>(need));
  return sum;
}

Seconds Schedule::spent() const {
  return spent_on(Need::gate) + spent_on(Need::screening) + spent_on(Need::detail);
}

Need Schedule::need_to_serve(const std::vector<Demand>& demands) const {
  const auto has = [&](Need need) { return util::has(demands, need, &Demand::need); };
  const bool is_due = gate_to_screening * spent_on(Need::screening) < spent_on(Need::gate);
  if (has(Need::screening) && (is_due || !has(Need::gate))) return Need::screening;
  if (has(Need::gate)) return Need::gate;
  return has(Need::detail) ? Need::detail : Need::none;
}

// Stride scheduling among the launchers with the need to serve: each gets time in proportion to its
// weight. The cost of the coming pair counts as spent, so that a subject on a slow reference kernel
// cannot starve the rest.
std::vector<std::size_t> Schedule::next() const {
  const auto wanted = demands();
  const auto need = need_to_serve(wanted);
  if (need == Need::none) return {};
  std::vector<std::pair<Seconds, std::size_t>> turns;
  for (std::size_t index = 0; index < states_.size(); ++index) {
    if (wanted[index].need != need) continue;
    const auto& state = states_[index];
    turns.emplace_back(
        (state.spent.at(static_cast<std::size_t>(need)) + state.cost) / wanted[index].weight,
        index);
  }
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

void Schedule::record(std::size_t subject, const core::Observation& observation,
                      std::optional<Seconds> cost) {
  auto& state = states_.at(subject);
  if (cost) {
    const auto need = state.alone ? demands()[subject].need : state.need;
    state.spent.at(static_cast<std::size_t>(need)) += *cost;
    state.costs.add(cost->count());
    state.cost = Seconds(state.costs.mean);
  }
  state.log_ratios.add(observation.log_ratio);
  state.times.add(std::min(observation.time.baseline, observation.time.candidate).count());
  state.creation.add(observation.creation);
  state.first_run.add(observation.first_run);
  update_need(state);
}

core::Speed Schedule::speed(std::size_t subject) const {
  const auto& state = states_.at(subject);
  return assess(state.log_ratios, rule_of(state));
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
      with_time(assess(state.creation.log_ratios, startup_rule(thresholds_[Kind::creation_time])),
                &Observation::creation);
  result.first_run =
      with_time(assess(state.first_run.log_ratios, startup_rule(thresholds_[Kind::first_run])),
                &Observation::first_run);
  result.speed = with_time(speed(subject), &Observation::time);
  result.speed.detectable = detectable_change(state.log_ratios, rule_of(state));
  result.speed.budget_needed = budget_to_settle(subject);
}

Seconds Schedule::time_lacking(std::size_t subject) const {
  const auto& state = states_[subject];
  const auto pairs = pairs_to_settle(state.log_ratios, rule_of(state)) - state.log_ratios.count;
  return states_[launcher_of(subject)].cost * pairs;
}

// More urgent subjects are served first, and the others beside this one until they are settled.
std::optional<Seconds> Schedule::budget_to_settle(std::size_t subject) const {
  if (speed(subject).is_settled()) return std::nullopt;
  const auto& own = states_.at(subject);
  const auto own_lack = time_lacking(subject);
  std::vector<Seconds> lacks(states_.size());
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const auto& state = states_[index];
    if (state.dropped || state.need == Need::none || (own.named && !state.named)) continue;
    const auto lack = time_lacking(index);
    auto& of_launcher = lacks[launcher_of(index)];
    of_launcher =
        std::max(of_launcher, state.named && !own.named ? lack : std::min(lack, own_lack));
  }
  auto budget = spent();
  for (const auto lack : lacks) budget += lack;
  return budget;
}

}  // namespace upgate::analysis
