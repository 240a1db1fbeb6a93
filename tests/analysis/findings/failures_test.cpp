#include "analysis/findings/findings.hpp"
#include "tests/support/judging.hpp"

namespace upgate::test {
namespace {
using core::Status;
using core::protocol::Refusal;
using Failures = JudgingASuite;

TEST_F(Failures, OnlyANewWrongResultBlocks) {
  add("--sum 1", wrong, wrong);
  add("--sum 2", wrong, ok);
  EXPECT_EQ(judged(), "pass: fixed wrong-result pre-existing wrong-result");
  EXPECT_EQ(report.scope, "Not performance only: it fixes 1 failure.");
  add("--sum 3", side(Status::unsupported), wrong);
  EXPECT_THAT(judged(), StartsWith("fail: new wrong-result! "));
  EXPECT_THAT(judged_by("[block]\nwrong-result = false"), StartsWith("pass"));
}

TEST_F(Failures, AMemoryBugThatChangesItsSymptomIsNotNewButDirtyPaddingExcusesNoCrash) {
  auto& result = add("--sum 1", failing(Status::wrong, core::SymptomKind::overrun), crashed);
  EXPECT_EQ(judged(), "pass: pre-existing crash");
  result.sides.baseline.symptom.kind = core::SymptomKind::padding;
  EXPECT_EQ(judged(), "fail: new crash!");
}

TEST_F(Failures, ACaseThatWasOnlyCreatedCanBeLost) {
  auto created = side(Status::not_run);
  created.created = true;
  add("--sum 1", created, side(Status::unsupported));
  EXPECT_EQ(judged(), "fail: new unsupported!");
}

TEST_F(Failures, ARefusalsKindDecidesItsCauseWhateverItsWords) {
  const auto cause = [](const char* id, Refusal kind, const char* words,
                        const char* implementation) {
    return analysis::cause_of(id, {Status::unsupported, words, {}, kind}, implementation);
  };
  for (const auto* words : {"this version has no x", "it returned unimplemented", "no"}) {
    EXPECT_EQ(cause("--sum 1", Refusal::missing, words, "jit"),
              cause("--ip ic1", Refusal::missing, words, "gemm"));
    EXPECT_EQ(cause("--sum 1", Refusal::error, words, "jit"),
              cause("--sum 2", Refusal::error, words, "gemm"));
    EXPECT_NE(cause("--sum 1", Refusal::error, words, "jit"),
              cause("--ip ic1", Refusal::error, words, "jit"));
    EXPECT_NE(cause("--sum 1", Refusal::unimplemented, words, "jit"),
              cause("--sum 2", Refusal::unimplemented, words, "gemm"));
  }
}

// Finding ids are digests of these, and users keep ids in their policies.
TEST_F(Failures, ACauseIsSpeltAsInEarlierReleases) {
  crashed.symptom.kernel = "jit_sum";
  EXPECT_EQ(analysis::cause_of("--sum 1", crashed.failure(), "jit"),
            "--sum  jit crashed SIGSEGV execute jit_sum");
  EXPECT_EQ(analysis::cause_of("--sum 1", wrong.failure(), "jit"),
            "--sum  jit wrong value execute ");
  EXPECT_EQ(
      analysis::cause_of("--sum 1", {Status::unsupported, "no", {}, Refusal::unimplemented}, "jit"),
      "--sum  jit unsupported   ");
}

}  // namespace
}  // namespace upgate::test
