// What today's frameworks put into a log: quantised weights, graph partitions, and their runtime.
#include "tests/support/logs.hpp"
#include "util/text.hpp"
#include "workloads/log/header.hpp"
#include "workloads/log/reader.hpp"
#include "workloads/saved.hpp"

namespace upgate::test {
namespace {

workloads::LogReader reader_of(const Strings& lines) {
  workloads::LogReader reader;
  for (const auto& line : lines) reader.read("onednn_verbose,v1," + line);
  return reader;
}

std::string product_line(const std::string& shapes, const std::string& time) {
  return "primitive,exec,cpu,matmul,brg_matmul:avx2,undef,src:f32::blocked:ab::f0 "
         "wei:f32::blocked:ab::f0 dst:f32::blocked:ab::f0,,," +
         shapes + "," + time;
}

std::string partition_line(const std::string& kind, const std::string& ports) {
  return "graph,exec,cpu,100002," + kind + ",a;b;c,," + ports +
         ",fpm:strict,sdp_decomp_kernel_t,dnnl_backend,3";
}

// Eight heads share two heads of keys, which the first matmul transposes.
const std::string grouped_causal_ports =
    "in0_f32:0:strided:undef:1x2x4x5x16:640s320s80s16s1 "
    "in1_f32:1:strided:undef:1x2x1x7x16:224s112s112s16s1 "
    "in2_f32:2:strided:undef:1:1 in3_f32:3:strided:undef:1:1 "
    "in4_f32:4:strided:undef:1x2x1x7x16:224s112s112s16s1 "
    "out0_f32:5:strided:undef:1x2x4x5x16:640s320s80s16s1";

TEST(FrameworkLogs, QuantisedWeightsAndRunTimeSizesReplayAsTheyAre) {
  const auto workload =
      reader_of(
          {"primitive,exec,cpu,matmul,brg_matmul:avx512_core_bf16,undef,src:bf16::blocked:ab::f0 "
           "wei:u4::blocked:ba::f0 dst:bf16::blocked:ab::f0,attr-fpmath:bf16:true "
           "attr-acc-mode:relaxed "
           "attr-scales:src0:0:f32:host_scalar+wei:3:bf16:64x1 attr-zero-points:wei:3:u8:32x1,"
           "runtime_dims_masks:1:0,3x128:128x48,0.5"})
          .finish();
  EXPECT_THAT(
      contents(workload),
      ElementsAre(
          "1 --matmul --dt=bf16:u4:bf16 --stag=ab --wtag=ba --dtag=ab --runtime_dims_masks=1:0 "
          "--attr-scales=src:host_scalar:0.25+wei:per_ocic:bf16:64x1 "
          "--attr-zero-points=wei:per_ocic:u8:32x1 --attr-fpmath=bf16:true --attr-acc-mode=relaxed "
          "3x128:128x48"));
}

TEST(FrameworkLogs, AGroupedMatmulSpreadsItsRowsEvenly) {
  const auto workload =
      reader_of(
          {"primitive,exec,cpu,matmul,ref_grouped:any,undef,src:f32::sparse:grouped::f0 "
           "wei:f32::blocked:acb::f0 "
           "bia:f32::blocked:ab::f0_mask3 "
           "dst:f32::sparse:grouped::f0,attr-post-ops:binary_mul:f16:3:grouped,,7x64:3x64x32,2"})
          .finish();
  EXPECT_THAT(contents(workload),
              ElementsAre("1 --matmul --grouped=0:3:2+2+3 --wtag=acb --bia_dt=f32 "
                          "--attr-post-ops=mul:f16:3:grouped 7x64:3x64x32"));
  EXPECT_THAT(workload.facts.notes, ElementsAre(HasSubstr("spread evenly")));
}

TEST(FrameworkLogs, AttentionIsCountedInPlaceOfItsPrimitives) {
  const auto workload = reader_of({product_line("5x16:16x7", "9"), product_line("5x64:64x128", "1"),
                                   product_line("5x16:16x7", "1"), product_line("5x7:7x16", "1"),
                                   partition_line("sdp", grouped_causal_ports)})
                            .finish();
  EXPECT_THAT(
      contents(workload),
      ElementsAre("1 --matmul --stag=ab --wtag=ab --dtag=ab 5x16:16x7",
                  "1 --matmul --stag=ab --wtag=ab --dtag=ab 5x64:64x128",
                  "1 --sdpa --ktag=abdc --mask=causal_top_left 1x8x5x16:1x2x16x7:1x2x7x16"));
  EXPECT_EQ(coverage_of(uses_of(workload), {}).logged.count(), 13);
  EXPECT_EQ(workload.layers.back().implementation, "sdp_decomp_kernel_t");
}

TEST(FrameworkLogs, APrimitiveThatTookLongerThanThePartitionWasNotInsideIt) {
  EXPECT_THAT(contents(reader_of({"info,cpu,runtime:OpenMP,nthr:2", product_line("5x16:16x7", "9"),
                                  partition_line("sdp", grouped_causal_ports)})
                           .finish()),
              ElementsAre(StartsWith("1 --matmul"), StartsWith("1 --sdpa")));
}

TEST(FrameworkLogs, AnotherPartitionCountsThroughItsPrimitivesOrElseIsSkipped) {
  const auto partition = partition_line("matmul_post_ops", "in0_f32:0:strided:undef:5x16:16s1");
  EXPECT_THAT(contents(reader_of({product_line("5x16:16x7", "2"), partition}).finish()),
              ElementsAre(StartsWith("1 --matmul")));
  EXPECT_THAT(contents(reader_of({partition}).finish()), ElementsAre("1 a graph partition"));
}

TEST(FrameworkLogs, CallsThatOverlapAreBusyOnlyOnce) {
  EXPECT_EQ(
      reader_of({"1000.0," + product_line("2x2:2x2", "2"), "1003.0," + product_line("2x2:2x2", "1"),
                 "1001.0," + product_line("2x2:2x2", "4"),
                 "1010.0," + product_line("2x2:2x2", "1")})
          .busy_time()
          .count(),
      6);
}

TEST(FrameworkLogs, AWorkloadKeepsWhereItWasRecordedThroughASavedFile) {
  auto workload =
      reader_of({"info,oneDNN v3.14.1 (commit abc)", "info,cpu,runtime:threadpool,nthr:2",
                 "info,cpu,isa:Intel AVX2", "info,gpu,runtime:none", product_line("2x2:2x2", "2")})
          .finish();
  core::Provenance expected{"3.14.1", "threadpool", "avx2"};
  EXPECT_EQ(workload.facts.recorded, expected);
  expected.share = 0.03;
  workload.facts.recorded = expected;
  const auto text = workloads::saved_text(workload);
  EXPECT_EQ(workloads::read_saved(text, "a.json").facts.recorded, expected);
  EXPECT_THAT(error_of([&] {
                return workloads::read_saved(util::replace_all(text, "0.03", "3"), "a.json");
              }),
              HasSubstr("'share' is 3, and needs a number from 0 to 1"));
}

TEST(FrameworkLogs, AnIsaHasOneNameHoweverAReleaseDescribesIt) {
  const std::vector<std::pair<std::string, std::string>> described{
      {"Detected ISA is Intel AVX2", "avx2"},
      {"cpu,isa:Intel AVX-512 with Intel DL Boost", "avx512_core_vnni"},
      {"cpu,isa:Intel AVX-512 with Intel DL Boost and bfloat16 support", "avx512_core_bf16"},
      {"cpu,isa:Intel AVX-512 with float16, Intel DL Boost and bfloat16 support and Intel AMX with "
       "bfloat16 and 8-bit integer support",
       "avx512_core_amx"},
      {"cpu,isa:Intel AVX10.1 and Intel AMX with bfloat16 and 8-bit integer support",
       "avx512_core_amx"},
      {"cpu,isa:Intel AVX10.1 and Intel AMX with bfloat16, float16 and 8-bit integer support",
       "avx512_core_amx_fp16"},
      {"cpu,isa:AArch64 SVE (256 bits)", "sve_256"},
      {"gpu,runtime:none", ""}};
  for (const auto& [text, name] : described) EXPECT_EQ(workloads::log::isa_in(text), name) << text;
}

}  // namespace
}  // namespace upgate::test
