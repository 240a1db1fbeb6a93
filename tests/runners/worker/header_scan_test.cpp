#include "runners/worker/header_scan.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(Names, ComeFromTheHeadersAndNeverAsNumbers) {
  const auto header = runners::names_header(
      "#define DNNL_ARG_SRC 1\n#define DNNL_ARG_POST_OP(i) i\ntypedef enum {\n dnnl_ab = 0x1, "
      "dnnl_nc = dnnl_ab\n} "
      "dnnl_tag_t;\nint dnnl_create(int a, dnnl_tag_t b); typedef void (*dnnl_hook_f)(int);",
      "#include <dnnl.h>\n", "dnnl");
  EXPECT_THAT(header, HasSubstr(R"(ENUMERATORS {"tag_t", "ab", dnnl_ab}, {"tag_t", "nc", dnnl_nc},)"
                                R"( {"argument", "ARG_SRC", DNNL_ARG_SRC},)"
                                "\n"));
  EXPECT_THAT(header, HasSubstr("FUNCTIONS \"create\",\n#define UPGATE_HAS_dnnl_create\n"));
}

TEST(Names, OfMklDnnAreSpeltAsOneDnns) {
  EXPECT_THAT(runners::names_header("int mkldnn_create(const_mkldnn_stream_t s);", "", "mkldnn"),
              AllOf(HasSubstr("#define UPGATE_HAS_dnnl_create\n"),
                    HasSubstr("#define dnnl_create mkldnn_create\n"),
                    HasSubstr("#define const_dnnl_stream_t const_mkldnn_stream_t\n")));
}

}  // namespace
}  // namespace upgate::test
