#include "analysis/timing/schedule.hpp"

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "analysis/timing/forecast.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using analysis::Schedule;
using core::Change;

// Cases that cost 0.1 s a pair, on a machine with normal noise.
struct Simulation {
  explicit Simulation(std::size_t cases)
      : subjects(cases, {.rule = {0.05}, .cost = 0.1s}), slowdowns(cases, 1) {}

  Schedule run(util::Seconds budget) {
    Schedule schedule(subjects);
    pairs.assign(subjects.size(), 0);
    for (auto chosen = schedule.next(); !chosen.empty(); chosen = schedule.next()) {
      for (const auto index : chosen) {
        budget -= subjects[index].cost;
        if (budget < 0s) return schedule;
        schedule.record(index, {.log_ratio = noise(random) - std::log(slowdowns[index])},
                        subjects[index].cost);
        ++pairs[index];
      }
    }
    return schedule;
  }

  [[nodiscard]] std::vector<std::size_t> accused(const Schedule& schedule) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < subjects.size(); ++index) {
      const auto change = schedule.speed(index).change;
      if (change == Change::slower || change == Change::faster) indices.push_back(index);
    }
    return indices;
  }

  std::vector<Schedule::Subject> subjects;
  std::vector<double> slowdowns;
  std::vector<int> pairs;
  boost::random::mt19937 random{1};
  boost::random::normal_distribution<> noise{0, 0.02};
};

TEST(Schedule, SeldomAccusesAnyOfManyCasesThatAreWithinHalfTheThreshold) {
  Simulation simulation(50);
  simulation.slowdowns.assign(50, 1.024);
  simulation.noise = boost::random::normal_distribution<>(0, 0.08);
  int alarmed = 0;
  for (int report = 0; report < 300; ++report)
    alarmed += simulation.accused(simulation.run(60s)).empty() ? 0 : 1;
  EXPECT_LE(alarmed, 3);
}

TEST(Schedule, FindsOneSlowCaseAmongMany) {
  Simulation simulation(50);
  simulation.slowdowns[17] = 1.1;
  for (int report = 0; report < 20; ++report)
    EXPECT_THAT(simulation.accused(simulation.run(60s)), ElementsAre(17));
}

// Records each subject's spread, its negative and 0 in turn, at the subject's cost.
// Returns the subjects in the order in which they were timed, until `budget` ends.
std::vector<std::size_t> play(Schedule& schedule, const std::vector<Schedule::Subject>& subjects,
                              const std::vector<double>& spreads, util::Seconds budget) {
  std::vector<std::size_t> order;
  for (auto chosen = schedule.next(); !chosen.empty(); chosen = schedule.next()) {
    for (const auto index : chosen) {
      budget -= subjects[index].cost;
      if (budget < 0s) return order;
      const double step = std::array{1.0, -1.0, 0.0}.at(std::ranges::count(order, index) % 3);
      schedule.record(index, {.log_ratio = step * spreads[index]}, subjects[index].cost);
      order.push_back(index);
    }
  }
  return order;
}

const Schedule::Subject a_workload{.rule = {0.02}, .alone = true, .named = true, .cost = 1s};
const Schedule::Subject a_case{.rule = {0.05}, .cost = 1s};

TEST(Schedule, WhileAWorkloadIsOpenOtherCasesAreOnlyScreened) {
  const std::vector subjects{a_workload, a_case};
  Schedule schedule(subjects);
  const auto order = play(schedule, subjects, {0.5, 0.04}, 100s);
  EXPECT_EQ(order.size(), 100U);
  EXPECT_EQ(order.front(), 0U);
  EXPECT_EQ(std::ranges::count(order, 1), 3) << "enough to rule out 1.5 times as long";
  EXPECT_FALSE(schedule.speed(1).is_settled());
}

TEST(Schedule, ScreeningTakesAnEighthOfTheTimeAtMost) {
  const std::vector subjects{a_workload, a_case};
  Schedule schedule(subjects);
  EXPECT_EQ(std::ranges::count(play(schedule, subjects, {0.5, 2}, 80s), 1), 10);
}

TEST(Schedule, ByDefaultOnlyAnOpenWorkloadKeepsTimingGoingForLong) {
  const std::vector subjects{a_workload, Schedule::Subject{.rule = {0.01}, .cost = 1s}};
  const auto length = [&](Schedule::Until until, const std::vector<double>& spreads) {
    Schedule schedule(subjects, {}, until);
    return play(schedule, subjects, spreads, 240s).size();
  };
  EXPECT_EQ(length(Schedule::Until::verdict, {0, 0}), 6U);
  EXPECT_EQ(length(Schedule::Until::verdict, {0, 0.1}), 45U);
  EXPECT_EQ(length(Schedule::Until::verdict, {0.5, 0}), 240U);
  EXPECT_EQ(length(Schedule::Until::settled, {0, 0.1}), 240U) << "the user chose the budget";
}

TEST(Schedule, ASlowdownThatOnlyLacksItsConfirmationGetsLongerThanOtherDetails) {
  const auto goes_on = [](double log_ratio, util::Seconds of_a_pair) {
    Schedule schedule({{.rule = {.threshold = 0.05, .blocking_slowdown = std::nullopt}}}, {},
                      Schedule::Until::verdict);
    for (const double noise : {0.02, -0.02, 0.0})
      schedule.record(0, {.log_ratio = log_ratio + noise}, 10s);
    schedule.record(0, {.log_ratio = log_ratio}, of_a_pair);
    EXPECT_EQ(schedule.speed(0).change, Change::inconclusive);
    return !schedule.next().empty();
  };
  EXPECT_TRUE(goes_on(-0.12, 20s));
  EXPECT_FALSE(goes_on(-0.12, 60s));
  EXPECT_FALSE(goes_on(-0.07, 20s)) << "it may be within the threshold";
  EXPECT_FALSE(goes_on(0.12, 20s)) << "it is a gain";
}

// A pass of 22 ms, and one layer of it that takes `time` and is faster by a fifth.
Schedule with_faster_layer(util::Nanoseconds time) {
  Schedule schedule({a_workload, {.rule = {0.05}, .cost = 1ms, .pass = 0}});
  for (const double noise : {0.0, 0.01, -0.01, 0.0, 0.01, -0.01}) {
    if (schedule.next().empty()) break;
    EXPECT_THAT(schedule.next(), ElementsAre(0)) << "a layer has no launches of its own";
    schedule.record(0, {{22ms, 22ms}}, 1s);
    schedule.record(1, {{1.2 * time, time}, std::log(1.2) + noise}, std::nullopt);
  }
  return schedule;
}

TEST(Schedule, AChangeTooSmallToMatterToItsPassIsNoChange) {
  EXPECT_EQ(with_faster_layer(405ns).speed(1).reading(), core::Reading::negligible);
  EXPECT_EQ(with_faster_layer(405us).speed(1).change, Change::faster);
}

TEST(Schedule, TheLayersOfADroppedPassGetLaunchesOfTheirOwn) {
  Schedule schedule({a_workload, {.rule = {0.05}, .cost = 1ms, .pass = 0}});
  schedule.drop(0);
  EXPECT_THAT(schedule.next(), ElementsAre(1));
}

TEST(Schedule, APassSharesNoLaunch) {
  Schedule schedule({{.alone = true, .cost = 0.9ms}, {.cost = 1ms}, {.cost = 1ms}});
  EXPECT_THAT(schedule.next(), ElementsAre(0));
  schedule.drop(0);
  EXPECT_THAT(schedule.next(), ElementsAre(1, 2));
}

TEST(Schedule, GivesUpOnAChangeAtTheVeryThreshold) {
  Schedule schedule(Simulation(1).subjects);
  int pairs = 0;
  for (double spread = 0.02; pairs < 1000 && !schedule.next().empty(); ++pairs)
    schedule.record(0, {.log_ratio = -std::log(1.045) + (spread = -spread)}, 1s);
  EXPECT_LT(pairs, 100);
  EXPECT_EQ(schedule.speed(0).change, Change::inconclusive);
  EXPECT_FALSE(schedule.budget_to_settle(0));
}

TEST(Forecast, TheBudgetThatItNamesMostlySettlesTheCase) {
  Simulation simulation(10);
  simulation.noise = boost::random::normal_distribution<>(0, 0.06);
  int asked = 0;
  int settled = 0;
  for (int report = 0; report < 100; ++report) {
    const auto first = simulation.run(8s);
    if (first.speed(0).is_settled()) continue;
    const auto budget = first.budget_to_settle(0).value_or(0s);
    EXPECT_GT(budget, 7.9s);
    ++asked;
    settled += simulation.run(budget).speed(0).is_settled() ? 1 : 0;
  }
  EXPECT_GT(asked, 50);
  EXPECT_GT(settled, 0.7 * asked);
}

TEST(Forecast, TheDetectableChangeIsJustWhatWouldBeConfirmed) {
  const analysis::Rule rule{0.05, 100};
  const auto evidence_of = [](double slowdown) {
    analysis::Moments evidence;
    for (double spread = 0.1; evidence.count < 14;)
      evidence.add((spread = -spread) - std::log(slowdown));
    return evidence;
  };
  const double detectable = analysis::detectable_change(evidence_of(1), rule).value_or(0);
  EXPECT_EQ(assess(evidence_of(1.001 + detectable), rule).change, Change::slower);
  EXPECT_EQ(assess(evidence_of(0.999 + detectable), rule).change, Change::inconclusive);
  EXPECT_FALSE(analysis::detectable_change({}, rule));
}

}  // namespace
}  // namespace upgate::test
