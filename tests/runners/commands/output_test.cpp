#include "runners/commands/output.hpp"

#include "runners/commands/trace.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

class Outputs : public testing::Test {
 protected:
  std::string mismatch(const std::string& before, const std::string& after) {
    return runners::compare_outputs(runners::read_output(put(folder / "a", before)),
                                    runners::read_output(put(folder / "b", after)), 1e-3)
        .mismatch;
  }

  static std::string array(const std::vector<float>& values, const std::string& shape = "(2,)") {
    const auto header = "{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + ", }  \n";
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
           std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
  }

  TemporaryFolder folder;
};

TEST_F(Outputs, TextAgreesWhateverItsSpacingAndRounding) {
  EXPECT_EQ(
      mismatch("info: [1.00000, -2.5e+00, nan]\n", "\xEF\xBB\xBFinfo:  [1.00040,-2.5001, nan]\r\n"),
      "");
  EXPECT_EQ(mismatch("0.0012", "0.0013"), "") << "the last digit may be rounded either way";
  EXPECT_EQ(mismatch("1e-9 5.0 6.0", "3e-6 5.0 6.0"), "")
      << "a value near 0 has the error of its terms";
}

TEST_F(Outputs, ALargeIdNeitherHidesAnErrorNorMayChange) {
  EXPECT_THAT(mismatch("50256 0.500000", "50257 0.500000"), HasSubstr("value 1 is 50257"));
  EXPECT_THAT(mismatch("50256 0.500000", "50256 0.510000"), HasSubstr("1 of 2 values"));
  EXPECT_THAT(mismatch("0.5", "0.6"), HasSubstr("was 0.5"));
  EXPECT_THAT(mismatch("1.5", "nan"), HasSubstr("is nan"));
  EXPECT_THAT(mismatch("inf", "1.5"), HasSubstr("was inf"));
  EXPECT_THAT(mismatch("a cat", "a dog"), HasSubstr("'acat' became 'adog'"));
}

TEST_F(Outputs, ArraysAreComparedByShapeAndValue) {
  EXPECT_EQ(mismatch(array({1, 2}), array({1, 2.001F})), "");
  EXPECT_THAT(mismatch(array({1, 2}), array({1, 2.01F})), HasSubstr("value 2 is 2.01"));
  EXPECT_THAT(mismatch(array({1, 2}), array({1, 2}, "(1, 2)")), HasSubstr("shape or text differs"));
  EXPECT_THAT(mismatch(array({1, 2}), array({1})), HasSubstr("it has 1 value"));
  EXPECT_THAT(error_of([&] { return mismatch(std::string("PK\3\4\0\0", 6), "1"); }),
              HasSubstr("neither text nor"));
  EXPECT_THAT(error_of([&] { return mismatch("\n", "\n"); }), HasSubstr("empty"));
}

TEST_F(Outputs, APrimitiveIsUnfinishedThoughOthersRanAfterItsCreation) {
  const auto line = [](const std::string& step, const std::string& shapes) {
    return "onednn_verbose,v1,primitive," + step +
           ",cpu,matmul,gemm:jit,undef,src:f32::blocked:ab::f0 wei:f32::blocked:ab::f0 "
           "dst:f32::blocked:ab::f0,,," +
           shapes + ",0.01\n";
  };
  const auto waiting = line("create:cache_miss", "2x3:3x4");
  const auto ran = line("create:cache_miss", "*x5:5x6") +
                   line("create_nested:cache_miss", "9x9:9x9") + line("exec", "8x5:5x6");
  EXPECT_THAT(runners::unfinished_primitive(put(folder / "log", waiting + ran)),
              HasSubstr("2x3:3x4 (gemm:jit)"));
  EXPECT_EQ(
      runners::unfinished_primitive(put(folder / "log", waiting + line("exec", "2x3:3x4") + ran)),
      "");
}

}  // namespace
}  // namespace upgate::test
