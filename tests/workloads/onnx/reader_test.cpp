#include <onnx/defs/parser.h>

#include "tests/support/logs.hpp"
#include "tests/support/odd_models.hpp"
#include "util/error.hpp"
#include "workloads/file.hpp"

namespace upgate::test {
namespace {

// Inputs whose names start with "w" become weights.
core::Workload read_model(const std::string& graph, const core::DynamicDims& dims = {},
                          int opset = 15) {
  onnx::ModelProto model;
  const auto text =
      "<ir_version: 7, opset_import: [\"\" : " + std::to_string(opset) + "]> model " + graph;
  const auto status = onnx::OnnxParser::Parse(model, text.c_str());
  EXPECT_TRUE(status.IsOK()) << status.ErrorMessage();
  for (const auto& input : model.graph().input()) {
    if (!input.name().starts_with('w')) continue;
    auto& weights = *model.mutable_graph()->add_initializer();
    weights.set_name(input.name());
    weights.set_data_type(input.type().tensor_type().elem_type());
    for (const auto& dim : input.type().tensor_type().shape().dim())
      weights.add_dims(dim.dim_value());
  }
  const TemporaryFolder folder;
  return workloads::read_file(put(folder / "model", model.SerializeAsString()), dims);
}

constexpr auto block =
    R"((float[batch,8,10,10] x, float[8,8,3,3] w1, float[8] w2, float[5,8] w3) => (float[batch,5] y) {
  a = Conv<pads = [1,1,1,1]>(x, w1)
  b = BatchNormalization(a, w2, w2, w2, w2)
  c = Add(b, x)
  d = Relu(c)
  e = MaxPool<kernel_shape = [3,3], strides = [2,2], ceil_mode = 1>(d)
  f = GlobalAveragePool(e)
  g = Flatten(f)
  y = Gemm<transB = 1>(g, w3)
})";

TEST(Onnx, AResidualBlockIsFusedAndCounted) {
  const auto workload = read_model(block, {{"batch", 2}});
  EXPECT_THAT(contents(workload),
              ElementsAre("1 --conv --dir=FWD_I --stag=axb --dtag=axb --bia-dt=f32 "
                          "--attr-post-ops=sum+relu mb2ic8ih10oc8oh10kh3ph1",
                          "1 --pool --dir=FWD_I --tag=axb mb2ic8ih10oh5kh3sh2ph0",
                          "1 --pool --dir=FWD_I --tag=axb --alg=avg_np mb2ic8ih5oh1kh5ph0",
                          "1 --ip --dir=FWD_I --stag=ab --dtag=ab mb2ic8oc5",
                          "1 Flatten has no oneDNN primitive"));
  EXPECT_EQ(multiply_adds(workload), 2 * (10 * 10 * 8 * 8 * 9 + 8 * 5));
  EXPECT_THAT(workload.facts.flags, ElementsAre("--dim", "batch=2"));
}

TEST(Onnx, OperatorsThatMoveDataOrComputeIndicesAreNoCpuWork) {
  const auto kinds_in = [](const char* graph) { return skip_kinds(read_model(graph)); };
  EXPECT_THAT(kinds_in("(float[2,3] x) => (float[2,3] y) { y = Flatten(x) }"),
              ElementsAre(core::SkipKind::data_movement));
  EXPECT_THAT(kinds_in("(int64[2,3] x) => (int64[2,3] y) { y = Add(x, x) }"),
              ElementsAre(core::SkipKind::data_movement));
  EXPECT_THAT(kinds_in("(float[2,3] x) => (float[2,3] y) { y = Sin(x) }"),
              ElementsAre(core::SkipKind::cpu_work));
}

TEST(Onnx, ADynamicDimensionIsAskedForAndNeverGuessed) {
  EXPECT_THAT(error_of<util::InputError>([] { return read_model(block); }),
              HasSubstr("--dim batch=N"));
}

TEST(Onnx, ShapesThatTheGraphComputesAreFollowedAndCompositesRecognised) {
  const auto workload =
      read_model(R"((float[1,n,12] x, float[12,12] w1, float[12] w2) => (float[] y) {
    k = Constant<value = float {2.0}>()
    a = MatMul(x, w1)
    b = Add(w2, a)
    g1 = Div(b, k)
    g2 = Erf(g1)
    g3 = Add(g2, k)
    g4 = Mul(b, g3)
    g = Mul(g4, k)
    m = ReduceMean<axes = [-1]>(g)
    d = Sub(g, m)
    p = Pow(d, k)
    v = ReduceMean<axes = [-1]>(p)
    e = Add(v, k)
    s = Sqrt(e)
    q = Div(d, s)
    r = Mul(q, w2)
    n = Add(r, w2)
    shape = Shape(n)
    first = Constant<value = int64[2] {0, 1}>()
    heads = Constant<value = int64[2] {3, 4}>()
    front = Gather(shape, first)
    split = Concat<axis = 0>(front, heads)
    h = Reshape(n, split)
    t = Transpose<perm = [0,2,1,3]>(h)
    y = Softmax(t)
  })",
                 {{"n", 7}});
  EXPECT_THAT(
      contents(workload),
      ElementsAre(
          "1 --matmul --stag=abx --dtag=abx --bia_dt=f32 --attr-post-ops=gelu_erf 7x12:12x12",
          "1 --lnorm --dir=FWD_I --flags=CH 1x7x12", "1 --reorder --dtag=acbd 1x7x3x4",
          "1 --softmax --dir=FWD_I --axis=3 1x3x7x4", "1 Reshape has no oneDNN primitive"));
}

TEST(Onnx, PadsThatTheGraphTurnsAroundAreFollowed) {
  EXPECT_THAT(contents(read_model(R"((float[10,20] x) => (float[] y) {
    given = Constant<value = int64[2,2] {1, 2, 30, 40}>()
    last = Constant<value = int64[1] {-1}>()
    end = Constant<value = int64[1] {-9999}>()
    rows = Constant<value = int64[1] {0}>()
    reversed = Slice(given, last, end, rows, last)
    turned = Transpose(reversed)
    pads = Reshape(turned, last)
    a = Pad(x, pads)
    y = Relu(a)
  })")),
              ElementsAre("1 --eltwise --dir=FWD_I 80x23", "1 Pad has no oneDNN primitive"));
}

TEST(Onnx, AnOpsetNewerThanTheLibraryReducesOnlyItsAxes) {
  EXPECT_THAT(contents(read_model(R"((float[2,6,4] x) => (float[] y) {
    axes = Constant<value = int64[1] {1}>()
    a = ReduceMax(x, axes)
    y = Gelu(a)
  })",
                                  {}, 20)),
              ElementsAre("1 --reduction --alg=max 2x6x4:2x1x4",
                          "1 --eltwise --dir=FWD_I --alg=gelu_erf 2x1x4"));
}

TEST(Onnx, QuantisersAroundALayerMakeItInt8) {
  EXPECT_THAT(
      contents(read_model(R"((uint8[1,4,6,6] x, int8[8,2,1,1] w1, float w2) => (uint8[] y) {
    a = DequantizeLinear(x, w2)
    b = DequantizeLinear(w1, w2)
    c = Conv<group = 2>(a, b)
    y = QuantizeLinear(c, w2)
  })")),
      ElementsAre(
          "1 --conv --dir=FWD_I --dt=u8:s8:u8 --stag=axb --dtag=axb "
          "--attr-scales=src:common:0.125+wei:per_oc+dst:common:0.125 g2mb1ic4ih6oc8oh6kh1ph0"));
}

TEST(Onnx, AResultThatIsUsedTwiceIsNotFusedAway) {
  const auto workload =
      read_model(R"((float[1,4,5,5] x, float[4,3,2,2] w1) => (float[] y, float[] z) {
    a = ConvTranspose<strides = [2,2]>(x, w1)
    y = Relu(a)
    z = Tanh(a)
  })");
  EXPECT_THAT(contents(workload),
              ElementsAre("1 --deconv --dir=FWD_I --stag=axb --dtag=axb mb1ic4ih5oc3oh10kh2sh2ph0",
                          HasSubstr("--eltwise"), HasSubstr("tanh")));
  EXPECT_EQ(multiply_adds(workload), 5 * 5 * 4 * 3 * 2 * 2);
}

TEST(Onnx, WhatFollowsAnUnknownOperatorIsListedToo) {
  EXPECT_THAT(contents(read_model("(float[4,4] x) => (float[] y) { a = Mystery(x) b = MatMul(a, x) "
                                  "y = MaxPool<kernel_shape = [1], strides = [0]>(x) }")),
              ElementsAre("2 the operator's shapes cannot be inferred",
                          "1 Mystery has no oneDNN primitive"));
}

TEST(Onnx, RanksThatWouldCrashTheLibraryAreSkipped) {
  EXPECT_THAT(contents(read_model(R"((float[1,4,6,6] x, float[7] w1) => (float[] y) {
    a = ConvTranspose(x, w1)
    b = Gemm(w1, x, x)
    y = LSTM(w1, x, x)
  })",
                                  {}, 6)),
              ElementsAre("3 the operator's shapes cannot be inferred"));
}

TEST(Onnx, OperandsThatWouldCrashTheLibraryAreSkipped) {
  EXPECT_THAT(contents(read_model(R"((float[4,3,2] x, int64[1] places) => (float[] y) {
    zero = Constant<value = int64 {0}>()
    parts = SplitToSequence(x, zero)
    y = MaxUnpool<kernel_shape = [1]>(x, places)
  })")),
              testing::UnorderedElementsAre("1 MaxUnpool has no oneDNN primitive",
                                            "1 SplitToSequence has no oneDNN primitive"));
}

// The library's inference differs in each of its releases.
TEST(Onnx, NoOperatorOfTheLibraryEndsTheReaderHoweverOddItsOperands) {
  const TemporaryFolder folder;
  OddModels models(1);
  for (const auto& schema : onnx::OpSchemaRegistry::get_all_schemas()) {
    for (int left = 25; left > 0; --left) {
      const auto model = models.of(schema);
      const auto workload = workloads::read_file(put(folder / "model", model.SerializeAsString()));
      ASSERT_LE(workload.facts.skipped.size(), 1U) << model.DebugString();
    }
  }
}

TEST(Onnx, AFileThatIsNoModelSaysWhatItIs) {
  const TemporaryFolder folder;
  const auto refusal = [&](const std::string& bytes) {
    return error_of<util::InputError>(
        [&] { return workloads::read_file(put(folder / "model.ONNX", bytes)); });
  };
  EXPECT_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
  EXPECT_THAT(refusal("\x08\x07\x3a\x7f"), HasSubstr("damaged, cut short"));
}

}  // namespace
}  // namespace upgate::test
