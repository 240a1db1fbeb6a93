#include "workloads/log/reader.hpp"

#include <fmt/core.h>

#include "tests/support/logs.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using testing::Contains;
using util::replace_all;

core::Workload read_log(const std::string& text) {
  workloads::LogReader reader;
  for (const auto& line : util::split(text, '\n')) reader.read(line);
  return std::move(reader).finish();
}

// The case, or else why it is skipped.
std::string case_of(const std::string& line) {
  return util::join(contents(read_log(line)), "; ").substr(2);
}

std::string third(const std::string& columns) {
  return case_of("onednn_verbose,v1,primitive,exec,cpu," + columns + ",0.5");
}

std::string wrapped(const std::string& text, std::size_t width, const std::string& prefix) {
  std::string result;
  for (const auto& line : util::split(text, '\n')) {
    for (std::size_t at = 0; at < line.size(); at += width)
      result += prefix + util::trim(line.substr(at, width)) + "\n";
  }
  return result;
}

TEST(Log, OneConvolutionIsOneCaseInEveryEra) {
  const std::string shape = "ic8oc24_ih9oh5kh3sh2dh0ph1_iw9ow5kw3sw2dw0pw1,0.25";
  const std::string middle = "convolution,jit:avx2,forward_inference,";
  const std::string old =
      "src_f32::blocked:aBcd8b:f0 wei_f32::blocked:ABcd8b8a:f0 bia_undef::undef::f0 "
      "dst_f32::blocked:aBcd8b:f0,";
  const std::string later =
      "src:f32::blocked:aBcd8b::f0 wei:f32:a:blocked:ABcd8b8a::f0 bia:undef::undef::: "
      "dst:f32::blocked:aBcd8b::f0,";
  const auto rest = "alg:convolution_direct,mb2_" + shape;
  const std::vector lines{
      "mkldnn_verbose,exec," + middle +
          "fsrc:nChw8c fwei:OIhw8i8o fbia:undef fdst:nChw8c,alg:convolution_direct,mb2_g1" + shape,
      "mkldnn_verbose,exec,cpu," + middle + old + rest,
      "dnnl_verbose,exec,cpu," + middle + old + "scratchpad_mode:user;," + rest,
      "onednn_verbose,1700000000000.25,exec,cpu," + middle + old + "attr-scratchpad:user ," + rest,
      "onednn_verbose,primitive,exec,cpu," + middle +
          "src_f32::blocked:aBcd8b::f0 wei_f32:a:blocked:ABcd8b8a::f0 bia_undef::undef::: "
          "dst_f32::blocked:aBcd8b::f0,," +
          rest,
      "onednn_verbose,v1,1700000000000,25,primitive,exec,cpu," + middle + later + "," + rest};
  for (const auto& line : lines) {
    EXPECT_EQ(case_of(line),
              "--conv --dir=FWD_I --stag=aBcd8b --dtag=aBcd8b mb2ic8ih9oc24oh5kh3sh2ph1")
        << line;
    EXPECT_EQ(read_log(line).layers.at(0).logged.count(), 0.25) << line;
  }
}

TEST(Log, OldAttributesKeepTheirMeaning) {
  const auto with = [](const std::string& attributes) {
    return case_of(
        "dnnl_verbose,exec,cpu,matmul,gemm:jit,undef,src_u8::blocked:ab:f0 wei_s8::blocked:ba:f0 "
        "dst_s8::blocked:ab:f0," +
        attributes + ",,m4n6k5,1");
  };
  const std::string start = "--matmul --dt=u8:s8:s8 --stag=ab --wtag=ba --dtag=ab ";
  EXPECT_EQ(
      with("oscale:0:0.5;zero_points:'src:0:3_dst:0:-2';post_ops:'sum:2;eltwise_bounded_relu:6;';"),
      start +
          "--attr-scales=wei:common:0.5 --attr-zero-points=src:common:3+dst:common:-2 "
          "--attr-post-ops=sum:2+clip:0:6 4x5:5x6");
  EXPECT_EQ(
      with("attr-oscale:2 attr-post-ops:eltwise_soft_relu+eltwise_gelu:0:0:0.25 "),
      start +
          "--attr-scales=wei:per_oc+dst:common:4 --attr-post-ops=soft_relu:1+gelu_tanh 4x5:5x6");
  EXPECT_EQ(with("attr-post-ops:eltwise_clip:0:1e+06"),
            start + "--attr-post-ops=clip:0:1000000 4x5:5x6");
  EXPECT_EQ(with("post_ops:'eltwise_relu;';scratchpad_mode:1;"),
            start + "--attr-post-ops=relu 4x5:5x6");
  for (const auto* unknown : {"oscale:0:nan;", "attr-oscale:0:*", "attr-oscale:0:0.000000"})
    EXPECT_EQ(with(unknown), start + "--attr-scales=wei:common:0.25 4x5:5x6") << unknown;
}

TEST(Log, ScalesAlongTwoAxesOfAMatmulAreNotThoseOfItsChannels) {
  const auto with = [](const std::string& mask) {
    return third(
        "matmul,brg,undef,src:u8::blocked:abc::f0 wei:s8::blocked:abc::f0 "
        "dst:f32::blocked:abc::f0,attr-scales:wei:" +
        mask + ":f32,,2x4x32:2x32x8");
  };
  EXPECT_THAT(with("4"), HasSubstr("--attr-scales=wei:per_oc"));
  EXPECT_THAT(with("6"), HasSubstr("--attr-scales=wei:per_ocic"));
}

TEST(Log, StridesAreKept) {
  EXPECT_EQ(third("matmul,brg,undef,src:f32::blocked:ab:96x1:f0 wei:f32::blocked:ba::f0 "
                  "dst:f32:a:blocked:ab::f0,,,4x32:32x8"),
            "--matmul --wtag=ba --strides=96x1:: 4x32:32x8");
  EXPECT_EQ(third("gemm_api,,undef,src_f32::blocked:ab:f0 wei_f32::blocked:ba:f0 "
                  "dst_f32::blocked:ab:f0,ldb:40 attr-post-ops:sum:1 ,,4x32:32x8"),
            "--gemm --stag=ab --dtag=ab --strides=:1x40: --attr-post-ops=sum 4x32:32x8");
}

TEST(Log, TheFirstGemmLinesLackAColumn) {
  const auto workload = read_log(
      "onednn_verbose,exec,cpu,gemm_api,,undef,src_f32::blocked:ab:f0 wei_f32::blocked:ab:f0 "
      "dst_f32::blocked:ab:f0,attr-oscale:common:2.000000e+00 ,4x32:32x8,5.000000e-01");
  EXPECT_THAT(
      contents(workload),
      ElementsAre("1 --gemm --stag=ab --wtag=ab --dtag=ab --attr-scales=wei:common:2 4x32:32x8"));
  EXPECT_EQ(workload.layers.at(0).logged.count(), 0.5);
}

TEST(Log, KernelsOfAclAreNoCalls) {
  EXPECT_EQ(contents(read_log("onednn_verbose,v1,primitive,exec:external,CpuGemm/a64_sgemm,0.5\n" +
                              std::string(small_log))),
            small_contents);
}

TEST(Log, AConvolutionKeepsItsOwnTypeBeforeADepthwiseLayer) {
  EXPECT_THAT(third("convolution,ref_fused,forward_inference,src:bf16:a:blocked:acdb::f0 "
                    "wei:bf16:a:blocked:acdb::f0 src_fused:bf16:a:blocked:acdb::f0 "
                    "dst:f32::blocked:acdb::f0,attr-post-ops:dw:k3s1p1,alg:convolution_direct,"
                    "mb1_ic8oc16_ih7oh7kh1sh1dh0ph0_iw7ow7kw1sw1dw0pw0"),
              HasSubstr(" --dt=bf16 "));
}

TEST(Log, APreluWithoutTheShapeOfItsSlopesIsSkipped) {
  EXPECT_EQ(case_of("dnnl_verbose,exec,cpu,prelu,jit,forward_inference,data_f32::blocked:ab:f0 "
                    "weights_f32::blocked:ab:f0,,,4x8,1"),
            "the log does not give all its sizes");
}

TEST(Log, WhatIsNotReplayedIsCountedWithItsReason) {
  const auto workload = read_log(std::string(small_log) +
                                 "onednn_verbose,v1,primitive,exec,gpu:0,reorder,ocl,undef,src:f32:"
                                 ":blocked:ab::f0 dst:f32::blocked:ba::f0,,,6x8,4\n"
                                 "onednn_verbose,v1,graph,exec,cpu,100002,sdp,a;b,data:NXC,in0_f32:"
                                 "0:strided:4x8,fpm:strict,k,compiler_backend,3,5\n"
                                 "onednn_verbose,v1,primitive,exec,cpu,matmul,jit,undef,src:f32::"
                                 "blocked:ab::f0 wei:f32::blocked:ab::f0 dst:f32::blocked:ab::f0,"
                                 "attr-dropout,,6x8:8x2,2\n"
                                 "onednn_verbose,v1,primitive,exec,cpu,reorder,jit,undef,src:f32::"
                                 "blocked:ab::f0 dst:f8_e6m1::blocked:ba::f0,,,6x8,1.5\n"
                                 "onednn_verbose,v1,primitive,exec,cpu,reorder,jit,undef,src:f32::"
                                 "blocked:ab::f0 dst:f32::blocked:ba::f0,,,99999999x99999999,1\n"
                                 "onednn_verbose,v1,primitive,exec:check,primitive,bad number of "
                                 "arguments,src/common/a.cpp:1\n"
                                 "onednn_verbose,v1,primitive,exec,cpu,reorder,jit,undef,src:f32::"
                                 "blocked:ab::f0 dst:f32::blocked:ba::f0,,,6x8");
  auto expected = small_contents;
  expected.insert(
      expected.end(),
      {"4 it ran on a GPU", "3.5 a graph partition", "2 upgate does not run the attribute dropout",
       "1.5 the data type 'f8_e6m1' is not one that upgate runs",
       "1 the tensor '…' has over 12 dimensions or 2^48 elements", "0 the line is cut short"});
  auto found = contents(workload);
  for (std::size_t index = 0; const auto& [reason, calls, logged, kind] : workload.facts.skipped) {
    EXPECT_EQ(calls, 1);
    found[small_contents.size() + index++] = fmt::format("{} {}", logged.count(), reason);
  }
  EXPECT_EQ(found, expected);
  const auto coverage = coverage_of(uses_of(workload), workload.facts.skipped);
  EXPECT_EQ(coverage.of_calls, 0.4);
  EXPECT_EQ(coverage.of_time, 0.25);
}

TEST(Log, ItReadsAlikeHoweverItWasPosted) {
  const std::string log = small_log;
  for (const auto& posted :
       {replace_all(log, "\n", "\r\n"), replace_all(log, ",", ";"), replace_all(log, ",", "\t"),
        replace_all(log, ",", ", "),
        "\"" + replace_all(replace_all(log, ",", "\",\""), "\n", "\"\n\""),
        replace_all(log, "\n", "\r"), replace_all(log, "\n", "\\n"),
        replace_all(log, "\n", "ok, 2 passed\n"), replace_all(log, "\n", "\x1b[0m\n\n"),
        replace_all(log, "onednn", "> 2026-01-02T03:04:05.6Z test_a, b ... onednn"),
        replace_all(replace_all(log, ",1.25", ",1,25"), ",0.75", ",0,75"),
        replace_all(log, "_", "\\_"), replace_all(log, "exec", "\x1b[01;31m\x1b[Kexec\x1b[m\x1b[K"),
        replace_all(log, "verbose", "\x1b]8;;file:a\x1b\\verbose\x1b]8;;\a\x1b(B"),
        replace_all(replace_all(replace_all(log, ":abcd:", "🔡"), ":ab:", "🆎"), ":a:", "🅰️")}) {
    const auto workload = read_log(posted);
    EXPECT_EQ(contents(workload), small_contents) << posted;
    EXPECT_EQ(coverage_of(uses_of(workload), {}).logged.count(), 4) << posted;
  }
}

TEST(Log, LinesWrappedAtAnyWidthAreJoined) {
  for (std::size_t width = 20; width < 260; ++width) {
    for (const auto* prefix : {"", "> ", "12:30:45 "})
      ASSERT_EQ(contents(read_log(wrapped(small_log, width, prefix))), small_contents)
          << width << prefix;
  }
}

TEST(Log, ALineThatIsCutAnywhereIsNeverAnotherCase) {
  const auto line = util::split(small_log, '\n').at(3);
  const auto whole = contents(read_log(line)).at(0);
  for (auto length = line.find("exec") + 4; length < line.size(); ++length) {
    const auto found =
        contents(read_log(line.substr(0, length) + "\nepoch 3, loss 0.25, step 7\n"));
    ASSERT_EQ(found.size(), 1U) << length;
    EXPECT_TRUE(found[0] == whole || !util::contains(found[0], "--conv"))
        << length << ": " << found[0];
  }
  EXPECT_EQ(case_of(line.substr(20)), "the line is cut short");
}

std::string reorder_line(std::size_t size, double time) {
  return fmt::format(
      "dnnl_verbose,exec,cpu,reorder,jit,undef,src_f32::blocked:a:f0 dst_s8::blocked:a:f0,,,{},{}",
      size, time);
}

TEST(Log, PastTheLimitTheCasesWithTheLeastTimeAreSkippedAndCounted) {
  workloads::LogReader reader;
  constexpr auto most = workloads::Tally::most_cases;
  for (std::size_t size = 1; size <= most + 5; ++size)
    reader.read(reorder_line(size, size >= 3 && size <= 7 ? 1 : 2));
  const auto workload = std::move(reader).finish();
  ASSERT_EQ(workload.cases.size(), most);
  EXPECT_EQ(workload.cases[2].problem.destination.dims, cases::Dims{8});
  EXPECT_EQ(workload.cases.back().problem.destination.dims, cases::Dims{most + 5});
  EXPECT_THAT(contents(workload), Contains("5 past the limit of 10000 distinct cases"));
  EXPECT_EQ(workload.facts.skipped.at(0).logged.count(), 5);
}

TEST(Log, ALineCountsBehindAnyAmountOfDistinctOnes) {
  workloads::LogReader reader;
  for (int line = 0; line < 700; ++line)
    reader.read(replace_all(reorder_line(1, 1), "jit", std::string(25'000 + line, 'k')));
  reader.read(reorder_line(2, 1));
  EXPECT_THAT(contents(std::move(reader).finish()),
              ElementsAre("700 --reorder --ddt=s8 --stag=a --dtag=a 1",
                          "1 --reorder --ddt=s8 --stag=a --dtag=a 2"));
}

TEST(Log, AnAxisOfSizeOneMayHaveAnyStride) {
  EXPECT_EQ(third("matmul,brg,undef,src:f32::blocked:abc:0x7x1:f0 wei:f32::blocked:abc:"
                  "9999999999x5x1:f0 dst:f32::blocked:abc:64x5x1:f0,,,1x3x7:1x7x5"),
            "--matmul --strides=0x7x1:0x5x1:64x5x1 1x3x7:1x7x5");
  EXPECT_EQ(third("matmul,brg,undef,src:f32::blocked:abc:0x7x1:f0 wei:f32::blocked:abc::f0 "
                  "dst:f32::blocked:abc::f0,,,2x3x7:2x7x5"),
            "upgate runs a stride of 0 only on an axis of size 1");
  const auto relu = [](const std::string& strides) {
    return third("eltwise,jit,forward_training,data:f32::blocked:abc:" + strides +
                 ":f0,,alg:eltwise_relu alpha:0 beta:0,1x3x7");
  };
  EXPECT_EQ(relu("0x7x1"), "--eltwise 1x3x7");
  EXPECT_EQ(relu("500x7x1"), "--eltwise 1x3x7");
  EXPECT_EQ(relu("0x8x1"), "upgate runs no strided tensors in --eltwise");
  const auto masked = [](const std::string& strides) {
    return third(
        "matmul,brg,undef,src:f32::blocked:abc::f0 wei:f32::blocked:abc::f0 dst:f32::blocked:abc::"
        "f0,attr-post-ops:binary_add:f32:6:abc:" +
        strides + ",,2x3x7:2x7x5");
  };
  EXPECT_THAT(masked("0x5x1"), HasSubstr("--attr-post-ops=add:f32:6:abc "));
  EXPECT_EQ(masked("0x6x1"), "upgate runs no post-op on a strided operand");
}

TEST(Log, AnOutputsLayoutIsNamedOnlyWhereItIsNotTheSources) {
  const auto pooled = [](const std::string& destination, const std::string& window) {
    return third("pooling,ref,forward_training,src:f32::blocked:abcd::f0 dst:f32:" + destination +
                 "::f0,,alg:pooling_max,mb2ic3_ih4" + window);
  };
  EXPECT_EQ(pooled(":blocked:acdb", "oh2kh2sh2"), "--pool --dtag=acdb mb2ic3ih4oh2kh2sh2ph0");
  EXPECT_EQ(pooled(":blocked:abcd", "oh2kh2sh2"), "--pool mb2ic3ih4oh2kh2sh2ph0");
  EXPECT_EQ(pooled("a:blocked:acdb", "oh2kh2sh2"), "--pool mb2ic3ih4oh2kh2sh2ph0");
  EXPECT_EQ(pooled(":blocked:acdb", "oh1kh4_iw4ow1kw4"), "--pool mb2ic3ih4oh1kh4ph0");
  EXPECT_EQ(third("resampling,ref,forward_training,src:f32::blocked:abc::f0 dst:f32::blocked:acb::"
                  "f0,,alg:resampling_nearest,mb2ic3_iw4ow8"),
            "--resampling --dtag=acb mb2ic3iw4ow8");
}

TEST(Log, DetailsAreReplayedOrNamed) {
  EXPECT_EQ(third("softmax,jit,forward_training,src:f32::blocked:ab::f0 dst:f32::blocked:ab::f0,,"
                  "alg:softmax_accurate_inf_as_zero axis:1,3x7"),
            "--softmax --alg=SOFTMAX_INF_AS_ZERO 3x7");
  const auto workload = read_log(
      "onednn_verbose,v1,primitive,exec,cpu,layer_normalization,jit,forward_inference,src:f32:0:"
      "blocked:ab::f0 dst:f32::blocked:ab::f0 stats:undef::undef::: scale:bf16::blocked:a::f0,"
      "attr-fpmath:bf16,flags:C,3x7,1");
  EXPECT_THAT(contents(workload), ElementsAre("1 --lnorm --dir=FWD_I --flags=C --ss_dt=bf16 3x7"));
  EXPECT_THAT(workload.facts.notes,
              ElementsAre("in --lnorm, src runs without its offset",
                          "the fpmath mode is left out where it has no effect"));
}

TEST(Log, ATimeIsReadAsItWasTyped) {
  const auto line = replace_all(reorder_line(7, 0), ",7,0", ",7,");
  const std::string partition = "onednn_verbose,v1,graph,exec,cpu,7,sdp,a;b,fpm:strict,k,backend,";
  for (const auto& [typed, time] :
       std::vector<std::pair<std::string, double>>{{"1,200.125", 1200.125},
                                                   {"1.300,25", 1300.25},
                                                   {"1 300,25", 1300.25},
                                                   {"1\u202F300,25", 1300.25},
                                                   {"1'300.25", 1300.25},
                                                   {"1,200,300", 1200300},
                                                   {"1,200,300.5", 1200300.5},
                                                   {"\"1,200.125\"", 1200.125},
                                                   {"1,125", 1.125},
                                                   {"1.125", 1.125},
                                                   {"0,125", 0.125},
                                                   {"1,5e+03", 1500},
                                                   {"**2.75**", 2.75},
                                                   {"`2,75`", 2.75},
                                                   {" <b>2.75</b>", 2.75},
                                                   {"2.75 ms", 2.75},
                                                   {"2.75 s", 2750},
                                                   {"2.75step 9", 2.75},
                                                   {"2 300 tests", 2}}) {
    EXPECT_EQ(read_log(line + typed).layers.at(0).logged.count(), time) << typed;
    EXPECT_EQ(read_log(partition + typed).facts.skipped.at(0).logged.count(), time) << typed;
  }
  EXPECT_THAT(read_log(line + "1\n" + line + "slow").facts.notes,
              ElementsAre("some calls have no time that can be read"));
}

TEST(Log, OnlyCallsOnAGpuAreNoCpuWork) {
  const std::string line =
      "onednn_verbose,v1,primitive,exec,gpu,sdpa,ref,undef,src:f32::blocked:ab::f0,,,2x3,1";
  EXPECT_THAT(skip_kinds(read_log(line)), ElementsAre(core::SkipKind::on_gpu));
  EXPECT_THAT(skip_kinds(read_log(replace_all(line, "gpu", "cpu"))),
              ElementsAre(core::SkipKind::cpu_work));
}

TEST(Log, AGraphPartitionOnAGpuRanOnAGpu) {
  EXPECT_EQ(case_of("onednn_verbose,v1,graph,exec,gpu,7,sdp,a;b,fpm:strict,k,backend,2"),
            "it ran on a GPU");
}

}  // namespace
}  // namespace upgate::test
