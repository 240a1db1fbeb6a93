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

TEST(Schedule, WhatScreeningSawProvesNothing) {
  Schedule schedule(Simulation(1).subjects);
  const auto record = [&](double log_ratio) { schedule.record(0, {.log_ratio = log_ratio}, 1s); };
  for (const double log_ratio : {-1.0, -1.0001, -0.9999}) record(log_ratio);
  EXPECT_EQ(schedule.speed(0).change, Change::inconclusive);
  for (const double log_ratio : {-1.0, -1.0001, -0.9999, -1.0, -1.0}) record(log_ratio);
  EXPECT_EQ(schedule.speed(0).change, Change::slower);
  EXPECT_THAT(schedule.next(), IsEmpty());
}

TEST(Schedule, TheBudgetGoesToWhatIsOpenAndWeighsMost) {
  Schedule schedule({{.rule = {0.05}, .weight = 3, .cost = 1s},
                     {.rule = {0.05}, .weight = 1, .cost = 1s},
                     {.rule = {0.05}, .weight = 9, .cost = 1s}});
  std::vector<int> pairs(3);
  while (pairs[0] + pairs[1] < 40) {
    for (const auto index : schedule.next()) {
      const double wild = std::array{0.0, 0.5, -0.5}.at(pairs[index]++ % 3);
      schedule.record(index, {.log_ratio = index == 2 ? 0 : wild}, 1s);
    }
  }
  // A little under three to one: a case may join a launch before its turn.
  EXPECT_THAT(pairs, ElementsAre(testing::Ge(2 * pairs[1]), testing::Ge(10), 3));
}

TEST(Schedule, ANamedSubjectComesFirstWhileItsIntervalIsWide) {
  for (const double spread : {0.1, 0.004}) {
    Schedule schedule({{.rule = {0.02}, .alone = true, .named = true}, {.cost = 2s}});
    for (const double log_ratio : {-spread, 0.0, spread})
      schedule.record(0, {.log_ratio = log_ratio}, 1s);
    EXPECT_THAT(schedule.next(), ElementsAre(spread > 0.01 ? 0 : 1));
  }
}

TEST(Schedule, APassSharesNoLaunch) {
  Schedule schedule({{.weight = 1.1, .alone = true, .cost = 1ms}, {.cost = 1ms}, {.cost = 1ms}});
  EXPECT_THAT(schedule.next(), ElementsAre(0));
  schedule.drop(0);
  EXPECT_THAT(schedule.next(), ElementsAre(1, 2));
}

TEST(Schedule, GivesUpOnAChangeAtTheVeryThreshold) {
  Schedule schedule(Simulation(1).subjects);
  int pairs = 0;
  for (double spread = 0.02; pairs < 1000 && !schedule.next().empty(); ++pairs)
    schedule.record(0, {.log_ratio = std::log(1.049) + (spread = -spread)}, 1s);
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
    if (first.speed(0).change != Change::inconclusive) continue;
    const auto budget = first.budget_to_settle(0).value_or(0s);
    EXPECT_GT(budget, 7.9s);
    ++asked;
    settled += simulation.run(budget).speed(0).change == Change::equivalent ? 1 : 0;
  }
  EXPECT_GT(asked, 50);
  EXPECT_GT(settled, 0.7 * asked);
}

TEST(Forecast, TheDetectableChangeIsJustWhatWouldBeConfirmed) {
  const analysis::Rule rule{0.05, 100};
  const auto evidence_of = [](double slowdown) {
    analysis::Evidence evidence;
    for (double spread = 0.1; evidence.all.count < 15;)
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
