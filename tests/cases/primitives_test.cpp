#include "cases/primitives.hpp"

#include <fmt/core.h>

#include <set>

#include "cases/case.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(PrimitiveRecords, EachIsCompleteAndHasNamesOfItsOwn) {
  std::set<std::string_view> names;
  std::set<std::string_view> log_names;
  for (const auto& primitive : cases::all_primitives()) {
    SCOPED_TRACE(primitive.name);
    EXPECT_TRUE(names.insert(primitive.name).second);
    EXPECT_TRUE(log_names.insert(primitive.library_name).second);
    EXPECT_TRUE(primitive.other_log_name.empty() ||
                log_names.insert(primitive.other_log_name).second);
    EXPECT_NE(primitive.parse, nullptr);
    EXPECT_NE(primitive.from_log != nullptr, primitive.is_graph);
    const std::array calls{!primitive.signature.forward.empty(), primitive.signature_of != nullptr,
                           primitive.statements != nullptr};
    EXPECT_EQ(std::ranges::count(calls, true), 1);
    ASSERT_THAT(primitive.suite, Not(IsEmpty()));
    EXPECT_THAT(std::string(primitive.suite.back()),
                HasSubstr(fmt::format(": --{} ", primitive.name)));
  }
}

TEST(PrimitiveRecords, BenchdnnGetsALayoutForTheDestinationOnlyWhereItTakesOne) {
  EXPECT_THAT(cases::benchdnn_words("--pool --tag=axb --dtag=abx mb1ic2ih4oh2kh2sh2ph0"),
              ElementsAre("--pool", "--tag=axb", "mb1ic2ih4oh2kh2sh2ph0"));
  EXPECT_THAT(cases::benchdnn_words("--reorder --dtag=ba 2x3"),
              ElementsAre("--reorder", "--dtag=ba", "2x3"));
}

TEST(PrimitiveRecords, BenchdnnGetsAGemmAsAMatmulAndNoOptionOfTheCheck) {
  EXPECT_THAT(cases::benchdnn_words("--gemm --stag=ba --callers=2 --data=tiny 2x3:3x4"),
              ElementsAre("--matmul", "--stag=ba", "2x3:3x4"));
}

}  // namespace
}  // namespace upgate::test
