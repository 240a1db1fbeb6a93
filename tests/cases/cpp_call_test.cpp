#include "cases/cpp_call.hpp"

#include "cases/case.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

std::string own_name(const std::string& operand) { return operand; }

TEST(CppCall, EachPassHasItsClassAndItsArguments) {
  const auto problem = cases::parse_case("--conv --dir=BWD_W mb1ic2iw5oc3kw3pw1").problem;
  EXPECT_EQ(primitive_class(problem, false), "convolution_forward");
  EXPECT_EQ(primitive_class(problem, true), "convolution_backward_weights");
  EXPECT_EQ(constructor_arguments(problem, true, own_name),
            "eng, algorithm::convolution_direct, src, diff_weights, diff_bias, diff_dst, "
            "memory::dims{1}, memory::dims{0}, memory::dims{1}, memory::dims{1}, forward, attr");
  EXPECT_EQ(primitive_class(cases::parse_case("--rnn --alg=VANILLA_LSTM sic4").problem, false),
            "lstm_forward");
}

TEST(CppCall, EveryAttributeIsSet) {
  const auto each = cases::parse_case(
      "--matmul --dt=u8:s8:f32 --attr-post-ops=add:f32 --attr-zero-points=src:common:1 "
      "--attr-scales=wei:per_oc 2x3:3x4");
  EXPECT_EQ(attribute_statements(each.problem, own_name),
            "attr.set_scales_mask(DNNL_ARG_WEIGHTS, 2);\n"
            "attr.set_zero_points_mask(DNNL_ARG_SRC, 0);\n"
            "post_ops ops;\nops.append_binary(algorithm::binary_add, binary:0);\n"
            "attr.set_post_ops(ops);\n");
}

}  // namespace
}  // namespace upgate::test
