#include "workloads/builtin/suite.hpp"

#include <set>

#include "cases/attributes.hpp"
#include "cases/line.hpp"
#include "tests/support/common.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::test {
namespace {

std::vector<std::string> expanded(const std::string& tables) {
  core::Workload suite;
  workloads::expand_tables(tables, suite);
  std::vector<std::string> ids;
  ids.reserve(suite.cases.size());
  for (const auto& each : suite.cases) ids.push_back(each.id);
  return ids;
}

TEST(Tables, ANameHasOneValueInACaseAndEachValueComesUp) {
  EXPECT_THAT(expanded("set k = 2 | {3|5}\n# no table\n3 a: --matmul\n  1x{k}:{k}x1\n").size(), 3U);
  EXPECT_THAT(expanded("set n = 2 | 3 | 4\n3 a: --sum {n}x{n}"),
              testing::UnorderedElementsAre("--sum 2x2", "--sum 3x3", "--sum 4x4"));
}

TEST(Tables, DoNotChangeWithTheirNeighbours) {
  const std::string table = "2 b: --sum {1|2|3|4|5|6|7|8|9}";
  EXPECT_THAT(expanded("1 a: --eltwise {1|2}\n" + table), testing::IsSupersetOf(expanded(table)));
}

TEST(Tables, AGapBecomesStridesInPlaceOfTheTag) {
  EXPECT_THAT(
      expanded("1 a: --matmul --stag=acb --wtag=abc --dtag=abc --gaps=1+3::2*2 2x4x5:2x5x6"),
      ElementsAre("--matmul --wtag=abc --strides=35x1x7::48x6x1 2x4x5:2x5x6"));
}

TEST(Tables, OneThatCannotFillItsCountIsAnError) {
  EXPECT_THAT(error_of([] { return expanded("3 a: --sum {1|2}"); }),
              HasSubstr("the table a lacks 1"));
}

TEST(Suite, CoversEveryPrimitiveDirectionTypeAndPostOp) {
  const auto suite = workloads::load("Kernels");
  EXPECT_GE(suite.cases.size(), 2000U);
  EXPECT_EQ(suite.layers.at(suite.timed_cases).name, "conv");
  std::set<std::string> kinds;
  std::set<std::string> backward;
  std::set<std::string> features;
  for (const auto& [id, problem] : suite.cases) {
    ASSERT_EQ(cases::parse_case(id).id, id) << "or its reproducer would be another case";
    kinds.insert(problem.kind);
    if (problem.backward()) backward.insert(problem.kind);
    features.insert({problem.sources[0].type, problem.weights.type, problem.algorithm});
    for (const auto& post_op : problem.post_ops) features.insert("then " + post_op.algorithm);
  }
  EXPECT_EQ(kinds.size(), 23U);
  EXPECT_THAT(backward,
              ElementsAre("bnorm", "conv", "deconv", "eltwise", "gnorm", "ip", "lnorm", "lrn",
                          "pool", "prelu", "resampling", "rnn", "shuffle", "softmax"));
  // No CPU has kernels for f64 and f4_e3m0, and only scales are in e8m0.
  auto wanted = util::filter(util::words(cases::data_type_names()),
                             [](auto& type) { return !util::is_listed(type, "f64 f4_e3m0 e8m0"); });
  wanted.insert(wanted.end(), {"then sum", "then dw", "then prelu", "then binary_add"});
  for (const auto& name : util::words(cases::eltwise_algorithms))
    wanted.push_back("then eltwise_" + name);
  for (const auto& name : util::words(cases::binary_algorithms)) wanted.push_back("binary_" + name);
  EXPECT_THAT(features, testing::IsSupersetOf(wanted));
}

}  // namespace
}  // namespace upgate::test
