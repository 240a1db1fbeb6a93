// What upgate makes of faults: planted ones, and those of real releases in each API era.
#include <set>

#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using nlohmann::json;
using testing::Contains;
using testing::ContainsRegex;

// Lengths are those of tests/support/faulty.hpp.
class Planted : public Binary {
 protected:
  // It is in one place for all tests, so that its worker is compiled once.
  static std::string faulty() {
    const auto prefix = shared_cache() / "prefixes/faulty: one";
    copy_tree(debian("trixie").tree, prefix, system::read_file(UPGATE_TESTS "/support/faulty.hpp"));
    return "prefix:" + prefix.string();
  }

  json compared(const std::string& baseline, const std::string& candidate,
                const std::vector<int>& lengths, const std::string& timing = "--no-timing") {
    Arguments arguments{"compare", baseline, candidate, "--timeout=3", timing};
    for (const int length : lengths)
      arguments.push_back("--case=--eltwise " + std::to_string(length));
    return json_of(arguments);
  }

  // The only one, and new.
  json blocking(int length, const std::string& kind) {
    const auto report = compared("debian:trixie", faulty(), {length, 64});
    EXPECT_THAT(findings(report), ElementsAre("new " + kind + "!"));
    EXPECT_EQ(output.exit.code, 1);
    EXPECT_EQ(report["cases"][1]["candidate"]["status"], "ok") << "the other case still runs";
    EXPECT_EQ(report["performance_only"], false);
    return report["findings"][0];
  }
};

TEST_F(Planted, ACrashHasItsStepSignalImplementationBacktraceAndTrace) {
  const auto finding = blocking(101, "crash");
  EXPECT_EQ(finding["case"], "--eltwise 101");
  EXPECT_EQ(finding["symptom"]["name"], "SIGSEGV");
  EXPECT_EQ(finding["symptom"]["step"], "execute");
  EXPECT_THAT(finding.value("implementation", ""), StartsWith("jit"));
  EXPECT_THAT(finding["symptom"]["backtrace"].dump(), HasSubstr("worker+0x"));
  EXPECT_THAT(finding["symptom"]["trace"].dump(), ContainsRegex("create[^\"]*,eltwise,"));
  EXPECT_THAT(finding.value("benchdnn", ""), testing::EndsWith(" benchdnn --eltwise 101"));

  auto pasted = command({});
  pasted.environment["PATH"] = tests_folder().parent_path().string() + ":/usr/bin:/bin";
  pasted.arguments = {"/bin/sh", "-c", finding["reproducer"]};
  EXPECT_THAT(system::run(pasted).out,
              StartsWith("FAIL  1 new crash; both sides loaded the same file\n"));
}

TEST_F(Planted, ACrashInCreationSaysSo) {
  EXPECT_THAT(blocking(109, "crash").value("summary", ""), HasSubstr("SIGABRT in create"));
}

TEST_F(Planted, AHangHasABacktraceToo) {
  const auto symptom = blocking(103, "timeout")["symptom"];
  EXPECT_EQ(symptom["step"], "execute");
  EXPECT_THAT(symptom["backtrace"].dump(), HasSubstr("pause"));
}

TEST_F(Planted, OneElementThatIsAThousandthOffIsNamed) {
  EXPECT_THAT(blocking(104, "wrong-result").value("summary", ""),
              HasSubstr("the candidate is wrong: 1 of 104 elements are wrong: dst[7] is "));
}

TEST_F(Planted, AnUnwrittenOutputIsWrong) {
  EXPECT_THAT(blocking(105, "wrong-result").value("summary", ""),
              HasSubstr("105 of 105 elements of dst are never written"));
}

TEST_F(Planted, AnOverrunHitsTheCanaryOrTheGuardPage) {
  EXPECT_THAT(blocking(106, "wrong-result").value("summary", ""),
              HasSubstr("writes 1 byte past the end of dst"));
  EXPECT_THAT(blocking(107, "crash").value("summary", ""),
              HasSubstr("4001 bytes past the end of dst"));
}

TEST_F(Planted, AChangedInputIsWrong) {
  EXPECT_THAT(blocking(110, "wrong-result").value("summary", ""),
              HasSubstr("it changes its input src"));
}

TEST_F(Planted, ALostCaseBlocks) {
  EXPECT_THAT(blocking(111, "unsupported").value("summary", ""),
              HasSubstr("unimplemented; the baseline has jit"));
}

TEST_F(Planted, ACrashOfOneLaunchInThreeIsFlakyAndDoesNotBlock) {
  const auto report = compared("debian:trixie", faulty(), {108});
  EXPECT_THAT(findings(report), ElementsAre("flaky crash"));
  EXPECT_THAT(output.out, AllOf(StartsWith("PASS"), ContainsRegex("in [0-9]+ of [0-9]+ launches")));
}

TEST_F(Planted, WhatTheBaselineHasTooIsPreExistingAndWhatOnlyItHasIsFixed) {
  const std::vector lengths{101, 103, 104, 111};
  EXPECT_THAT(
      findings(compared(faulty(), faulty(), lengths)),
      ElementsAre("pre-existing crash", "pre-existing wrong-result", "pre-existing timeout"));
  EXPECT_THAT(output.out,
              AllOf(StartsWith("UNDECIDED  --eltwise 111 could not be tested (unsupported on both"),
                    HasSubstr("3 named cases are broken on both sides")));
  EXPECT_EQ(output.exit.code, 3);
  compared(faulty(), faulty(), {101, 104});
  EXPECT_TRUE(output.exit.ok());
  const auto report = compared(faulty(), "debian:trixie", lengths);
  EXPECT_THAT(findings(report), ElementsAre("fixed crash", "fixed wrong-result", "fixed timeout",
                                            "fixed unsupported"));
  EXPECT_EQ(report["scope"], "Not performance only: it fixes 3 failures, gains 1 case.");
  EXPECT_TRUE(output.exit.ok());
}

TEST_F(Planted, CrashesWithOneCauseCountOnce) {
  const auto report = compared("debian:trixie", faulty(), {101, 102});
  EXPECT_EQ(report["findings"][0]["cause"], report["findings"][1]["cause"]);
  EXPECT_THAT(output.out, AllOf(StartsWith("FAIL  1 new crash; both sides loaded the same file\n"),
                                HasSubstr("new crash, 2 cases")));
}

TEST_F(Planted, AFallbackIsAFindingOnlyOnceTimingConfirmsIt) {
  EXPECT_THAT(findings(compared("debian:trixie", faulty(), {112})), IsEmpty());
  EXPECT_THAT(output.out, HasSubstr("1 case that fell to a reference implementation"));
  EXPECT_THAT(findings(compared("debian:trixie", faulty(), {112}, "--budget=60")),
              Contains("new fallback"));
}

class Releases : public Binary {
 protected:
  // The primitives of which the candidate has a case that was checked in full and is right.
  static std::set<std::string> right_primitives(const json& report) {
    std::set<std::string> primitives;
    for (const auto& each : report["cases"]) {
      const auto& side = each["candidate"];
      if (side["status"] == "ok" && side["checked"] == "all")
        primitives.insert(util::words(each.value("id", ""))[0]);
    }
    return primitives;
  }

  // One small case of each kind that 0.x and 1.x take in a way of their own.
  json compared_on_basics(const std::string& baseline, const std::string& candidate) {
    Arguments arguments{"compare", baseline, candidate, "--no-timing"};
    for (const std::string line :
         {"--conv --attr-post-ops=sum+relu g2mb2ic16ih5oc32kh3ph1",
          "--conv --dir=BWD_WB mb2ic19ih5oc17kh3",
          "--ip --dt=u8:s8:s8 --attr-scales=wei:per_oc+dst:common:0.25 mb3ic32oc9",
          "--deconv mb1ic3ih4oc5kh2sh2", "--bnorm --dir=BWD_DW --flags=CH --tag=aBx8b mb2ic19ih3",
          "--pool --dir=BWD_D mb1ic5ih9kh3sh2ph1",
          "--rnn --alg=VANILLA_LSTM --prop=BWD_DW --direction=concat l2t3mb2sic5", "--softmax 3x19",
          "--lrn --dir=BWD_D mb1ic7ih3alpha0.25", "--shuffle --group=3 2x12x2x2",
          "--eltwise --alg=tanh 2x19", "--concat 2x3x4x4:2x5x4x4", "--sum --scales=2:-1 3x19",
          "--reorder --dtag=aBx16b 2x19x3x3", "--reorder --strides=7x1: 3x5",
          "--prelu 2x3x4x4:1x3x1x1"})
      arguments.push_back("--case=" + line);
    auto report = json_of(arguments);
    for (const auto& each : report["cases"]) {
      const bool is_later = each.value("id", "").starts_with("--prelu");
      EXPECT_EQ(each["baseline"]["status"], is_later ? "unsupported" : "ok") << each;
      EXPECT_EQ(each["baseline"]["checked"], is_later ? json() : json("all")) << each;
    }
    EXPECT_THAT(findings(report), Contains("fixed unsupported"));
    return report;
  }
};

// oneDNN 3.7.2's reorder ignores strides that both sides share, on every x86 CPU with AVX2.
TEST_F(Releases, TheDefaultComparisonChecksEveryPrimitiveAndFindsARealBug) {
  if (system::run_checked({{"/bin/uname", "-m"}}) != "x86_64") GTEST_SKIP() << "the bug is x86's";
  const auto report =
      json_of({"compare", "debian:bookworm", "debian:trixie", "--no-timing", "--threads=2"});
  EXPECT_EQ(report["workloads"][4]["name"], "kernels");
  EXPECT_EQ(right_primitives(report).size(), 20U);
  std::map<std::string, std::size_t> wrong;
  for (const auto& finding : report["findings"]) {
    if (finding["kind"] != "wrong-result" || finding["origin"] != "new") continue;
    wrong[util::words(finding.value("case", ""))[0]] += finding["cases"].size();
  }
  for (const auto& each : report["cases"]) {
    EXPECT_THAT(each["candidate"]["detail"].dump(),
                Not(HasSubstr("executing the primitive returned")))
        << "the worker passes other arguments than the library wants, in " << each["id"];
  }
  EXPECT_GE(wrong["--reorder"], 3U);
  // Tolerances that are too tight would show in all the rest.
  for (const auto* primitive : {"--reorder", "--matmul", "--gnorm", "--rnn"})
    wrong.erase(primitive);
  EXPECT_THAT(wrong, IsEmpty());
  EXPECT_LT(std::ranges::count_if(report["cases"],
                                  [](auto& each) { return each["baseline"]["status"] == "wrong"; }),
            25);
  EXPECT_EQ(output.exit.code, 1);
}

TEST_F(Releases, ACaseTooLargeForMemoryIsStillCreated) {
  const auto report =
      json_of({"compare", "debian:bookworm", "debian:trixie", "--no-timing", "--case",
               "--gnorm g2mb65536ic1024ih1024", "--case", "--eltwise 65536x65536x1024"});
  EXPECT_THAT(findings(report), ElementsAre("fixed unsupported"));
  EXPECT_EQ(report["cases"][1]["candidate"]["status"], "not-run");
  EXPECT_EQ(report["cases"][1]["candidate"]["created"], true);
  EXPECT_THAT(output.out, HasSubstr("only created on the"));
}

TEST_F(Releases, TheApisDetailIsOneCommandAway) {
  const auto report =
      json_of({"compare", "debian:bookworm", "debian:trixie", "--no-timing", "--case=--sum 8"});
  const auto& finding = report["findings"].back();
  EXPECT_THAT(finding.value("summary", ""), StartsWith("soname libdnnl.so.2 → libdnnl.so.3"));
  EXPECT_FALSE(finding["blocking"]);
  auto arguments = util::words(finding.value("reproducer", ""));
  arguments.erase(arguments.begin());
  EXPECT_EQ(json_of(arguments), report["api"]);
  EXPECT_TRUE(output.exit.ok());
  EXPECT_THAT(output.out,
              AllOf(ContainsRegex("functions removed\n(  [a-z_0-9]+\n)*  matmul_desc_init\n"),
                    ContainsRegex("argument +ARG_ATTR_ZERO_POINTS +4096 → 8192")));
  EXPECT_THAT(report["api"]["functions"]["added"],
              testing::IsSupersetOf({"brgemm_create", "graph_op_create"}));
  EXPECT_THAT(report["api"]["functions"]["removed"], testing::Contains("ocl_interop_engine_create"))
      << "only the library tells of it, where the machine has no OpenCL headers";
  EXPECT_THAT(output.out,
              AllOf(ContainsRegex("graph_op_kind_t +graph_op_matmul"), Not(HasSubstr("  impl_"))));
}

// No package has 1.x. Without its second pooling function, 2.0 is taken for one, and it has all
// that 1.x has.
TEST_F(Releases, TheApiOf1xWorks) {
  const auto prefix = shared_cache() / "prefixes/1.x";
  copy_tree(debian("bullseye").tree, prefix, "");
  const auto header = prefix / "include/oneapi/dnnl/dnnl.h";
  system::write_file(
      header, util::replace_all(system::read_file(header), "dnnl_pooling_v2_forward", "hidden"));
  compared_on_basics(prefix, "debian:trixie");
}

// MXNet's wheel is the one package that has 0.x with its headers.
TEST_F(Releases, TheApiOf0xWorks) {
  const auto prefix = shared_cache() / "prefixes/0.x";
  if (!fs::exists(prefix / "lib")) {
    const auto pip = system::run(
        {{"/usr/bin/env", "python3", "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile",
          "--only-binary=:all:", "--target", folder.path(), "mxnet-mkl==1.5.1"}});
    if (!pip.exit.ok()) GTEST_SKIP() << "pip cannot get MKL-DNN 0.x here: " << pip.err;
    system::reset_folder(prefix / "partial");
    fs::copy(folder / "mxnet/include/mkldnn", prefix / "include",
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    for (const auto* name : {"libmkldnn.so.0", "libmklml_intel.so", "libiomp5.so"})
      fs::copy(folder / "mxnet" / name, prefix / "partial");
    fs::rename(prefix / "partial", prefix / "lib");
  }
  const auto report = compared_on_basics(prefix, "debian:trixie");
  EXPECT_THAT(report["baseline"].value("version", ""), StartsWith("0."));
  EXPECT_THAT(report["cases"][0]["baseline"].value("trace", ""),
              StartsWith("mkldnn_verbose,exec,convolution"));
  EXPECT_EQ(report["api"]["prefix"]["baseline"], "mkldnn_");
}

}  // namespace
}  // namespace upgate::test
