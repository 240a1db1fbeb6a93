#include "workloads/batch.hpp"

#include "tests/cases/pasted_cases.hpp"
#include "tests/support/logs.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {

std::vector<std::string> read_lines(const std::string& text, const fs::path& file = "/cases.txt") {
  return contents(workloads::read_batch(text, file));
}

TEST(Batch, OptionsHoldUntilResetAndListsCombine) {
  EXPECT_THAT(
      read_lines("--eltwise --dt=f32,bf16 # both\n--attr-post-ops=, \\\n    "
                 "add:f32\n8x8\n--reset\n--alg=tanh 3 4\n"),
      ElementsAre("1 --eltwise 8x8", "1 --eltwise --attr-post-ops=add:f32 8x8",
                  "1 --eltwise --dt=bf16 8x8", "1 --eltwise --dt=bf16 --attr-post-ops=add:f32 8x8",
                  "1 --eltwise --alg=tanh 3", "1 --eltwise --alg=tanh 4"));
}

TEST(Batch, OnlyLinesForAGpuAreNoCpuWork) {
  const auto kinds_with = [](const std::string& option) {
    return skip_kinds(workloads::read_batch("--reorder " + option + " 2x3", "/cases.txt"));
  };
  EXPECT_THAT(kinds_with("--engine=gpu"), ElementsAre(core::SkipKind::on_gpu));
  EXPECT_THAT(kinds_with("--cross-engine=cpu2gpu"), ElementsAre(core::SkipKind::on_gpu));
  EXPECT_THAT(kinds_with("--oflag=s8s8_comp:1"), ElementsAre(core::SkipKind::cpu_work));
}

TEST(Batch, WholeLinesStandAloneWhateverIsInFront) {
  EXPECT_THAT(
      read_lines(
          "Shapes of model 7\n\n10:11:12 $ ./benchdnn --mode=P --matmul --dt=bf16 \\\n  2x3:3x4\r\n"
          "0:PASSED __REPRO: --MATMUL 2x3:3x4\r\"--matmul 2x3:3x4\"\n```\n"),
      ElementsAre("1 --matmul --dt=bf16 2x3:3x4", "2 --matmul 2x3:3x4"));
}

TEST(Batch, APastedLineIsTheCaseThatItIsAlone) {
  for (const auto& [pasted, id] : pasted_cases)
    EXPECT_THAT(read_lines(pasted), ElementsAre("1 " + id)) << pasted;
}

TEST(Batch, SpacesInAListDoNotEndItAndAProblemDoes) {
  for (const auto* list :
       {"f32, bf16", "f32 , bf16", "f32 ,bf16", "\"f32, bf16\"", "f32,\\\n bf16"})
    EXPECT_THAT(read_lines(std::string("--eltwise --dt=") + list + " 8"),
                ElementsAre("1 --eltwise 8", "1 --eltwise --dt=bf16 8"))
        << list;
  EXPECT_THAT(read_lines("--ip --mb=1, 3 ic4oc5"),
              ElementsAre("1 --ip mb1ic4oc5", "1 --ip mb3ic4oc5"));
  EXPECT_THAT(read_lines("--softmax --axis=0, 4x4"),
              ElementsAre("1 --softmax --axis=0 4x4", "1 --softmax 4x4"));
  EXPECT_THAT(read_lines("--eltwise --dt=bf16, 8"),
              ElementsAre("1 --eltwise --dt=bf16 8", "1 --eltwise 8"));
}

TEST(Batch, WhatChangesTheRunIsNotedAndWhatChangesTheProblemLasts) {
  EXPECT_THAT(workloads::read_batch("OMP_NUM_THREADS=4 benchdnn --sum --mode=P --impl=a,b 7", "f")
                  .facts.notes,
              ElementsAre("--impl is ignored", "OMP_NUM_THREADS is ignored"));
  EXPECT_THAT(read_lines("--engine=gpu --sum --reset 7"), ElementsAre(HasSubstr("on a GPU")));
  EXPECT_THAT(read_lines("benchdnn --eltwise --dt=bf16 7 && benchdnn --eltwise 7 | tee 8"),
              ElementsAre("1 --eltwise --dt=bf16 7", "1 --eltwise 7"));
}

TEST(Batch, IncludesAreFoundBesideTheFileAndNamesCountCalls) {
  const TemporaryFolder folder;
  put(folder / "conv/more/set", "--batch=shapes\n");
  put(folder / "conv/shapes", "# a model\nmb50ic8ih7oc8kh1n\"net: #1 layer*4\"\n");
  const auto workload =
      workloads::read_batch("--mb=2 --batch=more/set\n", folder / "conv/harness_like_ip");
  EXPECT_THAT(contents(workload), ElementsAre("4 --conv mb2ic8ih7oc8oh7kh1ph0"));
  EXPECT_EQ(workload.layers[0].name, "net: #1 layer");
}

TEST(Batch, ALineThatCannotRunIsSkippedWithItsPlace) {
  EXPECT_THAT(
      read_lines("--softmax 4x4\n--softmax --sdt=f128 4x4 5x5\n"),
      ElementsAre(
          "1 --softmax 4x4",
          "2 the data type 'f128' is not one that upgate runs (first at cases.txt, line 2)"));
}

TEST(Batch, MistakesAndLimitsNameTheLine) {
  const TemporaryFolder folder;
  const auto error = [&](const std::string& text) {
    return error_of<util::InputError>([&] { return read_lines(text, put(folder / "own", text)); });
  };
  EXPECT_THAT(error("\n4x4\n"), StartsWith("own, line 2: '4x4' follows no primitive"));
  EXPECT_THAT(error("--convolution ic3"), HasSubstr("'--convolution' is no primitive"));
  EXPECT_THAT(error("--batch=gone"), HasSubstr("'gone', which is not beside it"));
  EXPECT_THAT(error("--batch=own"), HasSubstr("does not include itself"));
  const std::string hundred(99, ',');
  EXPECT_THAT(error("--conv --dt=" + hundred + " --mb=" + hundred + " --alg=" + hundred + " ic1"),
              HasSubstr("over 200000 problems"));
}

}  // namespace
}  // namespace upgate::test
