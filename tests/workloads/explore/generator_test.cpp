#include "workloads/explore/generator.hpp"

#include <set>

#include "cases/ranges/point.hpp"
#include "tests/support/common.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/explore/coverage.hpp"

namespace upgate::test {
namespace {
using Feedback = workloads::Generator::Feedback;

std::vector<cases::Case> generated(std::uint32_t seed, int count,
                                   const std::function<Feedback(const cases::Case&)>& library) {
  workloads::Generator generator(seed);
  std::vector<cases::Case> cases;
  for (; count > 0; --count) {
    const auto [draw, made] = generator.next();
    generator.learn(draw, library(made));
    cases.push_back(made);
  }
  return cases;
}

Feedback runs_all(const cases::Case& /*made*/) { return {.has_run = true}; }

TEST(Generator, ASeedGivesItsOwnCasesAgainAndNoneTwice) {
  const auto ids = [](std::uint32_t seed) {
    return util::map(generated(seed, 500, runs_all), &cases::Case::id);
  };
  const auto first = ids(7);
  EXPECT_EQ(first, ids(7));
  EXPECT_NE(first, ids(8));
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), first.size());
}

TEST(Generator, ItReachesEveryPrimitiveAndSizesFromOneToPastTheCaches) {
  std::set<std::string> primitives;
  std::set<double> elements;
  for (const auto& each : generated(0, 6000, runs_all)) {
    primitives.insert(each.problem.kind);
    elements.insert(cases::elements_of(each.problem));
  }
  EXPECT_EQ(primitives.size(), cases::all_ranges().size());
  EXPECT_LE(*elements.begin(), 3);
  EXPECT_GT(*elements.rbegin(), 4e6);
  EXPECT_LE(*elements.rbegin(), 0x1p24);
}

TEST(Generator, WhatNeverRunsIsSoonLeftAlone) {
  const auto is_refused = [](const cases::Case& made) {
    return made.problem.kind == "matmul" && made.problem.sources[0].type == "u8";
  };
  const auto count = [&](const auto& library) {
    const auto cases = generated(1, 4000, library);
    return std::count_if(cases.begin() + 2000, cases.end(), is_refused);
  };
  EXPECT_LT(4 * count([&](auto& made) { return Feedback{.has_run = !is_refused(made)}; }),
            count(runs_all));
}

TEST(Generator, RareCodeThatDiffersGetsMoreCases) {
  const auto is_rare = [](const cases::Case& made) {
    return made.problem.kind == "matmul" && made.problem.bias.present();
  };
  const auto steered = [&](const cases::Case& made) {
    return Feedback{.has_run = true, .code = is_rare(made) ? 1U : 0U, .differs = is_rare(made)};
  };
  EXPECT_GT(std::ranges::count_if(generated(2, 2000, steered), is_rare),
            2 * std::ranges::count_if(generated(2, 2000, runs_all), is_rare));
}

TEST(PairCoverage, ACaseThatDidNotRunCoversNothing) {
  workloads::PairCoverage coverage(10);
  const std::vector<std::size_t> whole{1, 4, 9};
  const std::vector<std::size_t> others{1, 9};
  const int unseen = coverage.gain(4, others);
  coverage.add(whole);
  EXPECT_EQ(coverage.gain(4, others), 0);
  EXPECT_EQ(coverage.gain(5, others), unseen);
  coverage.record(whole, false);
  EXPECT_EQ(coverage.gain(4, others), unseen);
}

TEST(Networks, ThereAreFortyAndALayerNamesAllThatHaveIt) {
  const auto models = workloads::load("models");
  std::set<std::string> networks;
  for (const auto& layer : models.layers) networks.insert(layer.name);
  EXPECT_GE(networks.size(), 40U);
  const auto uses = uses_of(models);
  const auto* stem = util::find(
      uses, cases::parse_case("--conv --dir=FWD_I --bia-dt=f32 mb1ic3ih224oc64kh7sh2ph3").id,
      &core::Use::case_id);
  ASSERT_NE(stem, nullptr);
  EXPECT_THAT(stem->networks, testing::ElementsAre("resnet18"));
  EXPECT_TRUE(std::ranges::any_of(uses, [](auto& use) { return use.networks.size() > 1; }));
}

}  // namespace
}  // namespace upgate::test
