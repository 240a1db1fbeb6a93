// How upgate reports faults: planted faults, and the faults of real releases in each API era.
#include <set>

#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using nlohmann::json;
using testing::Contains;
using testing::ContainsRegex;

// tests/support/faulty.hpp says which length has which fault.
class Planted : public Binary {
 protected:
  json compared(const std::string& baseline, const std::string& candidate,
                const std::vector<int>& lengths, const std::string& timing = "--no-timing") {
    Arguments arguments{"compare", baseline, candidate, "--timeout=3", timing};
    for (const int length : lengths)
      arguments.push_back("--case=--eltwise " + std::to_string(length));
    return json_of(arguments);
  }

  // Returns the finding for this length, which must be new, blocking, and the only one.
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
                                HasSubstr("1 !  crash  2 cases")));
}

TEST_F(Planted, AFallbackIsAFindingOnlyOnceTimingConfirmsIt) {
  EXPECT_THAT(findings(compared("debian:trixie", faulty(), {112})), IsEmpty());
  EXPECT_THAT(output.out, HasSubstr("1 case that fell to a reference implementation"));
  EXPECT_THAT(findings(compared("debian:trixie", faulty(), {112}, "--budget=60")),
              Contains("new fallback"));
}

TEST_F(Planted, AnF32MatmulThatComputesInBf16IsWrongUnlessTheCaseAllowsIt) {
  const auto report =
      json_of({"compare", "debian:trixie", faulty(), "--no-timing", "--case=--matmul 4x768:768x29",
               "--case=--matmul --attr-fpmath=bf16 4x768:768x29"});
  EXPECT_THAT(findings(report), ElementsAre("new wrong-result!"));
  EXPECT_EQ(report["findings"][0]["case"], "--matmul 4x768:768x29");
}

TEST_F(Planted, WhatIsWrongOnlyWhileTwoThreadsCallItNeedsCallers) {
  const auto report = json_of({"compare", "debian:trixie", faulty(), "--no-timing",
                               "--case=--eltwise 113", "--case=--eltwise --callers=2 113"});
  ASSERT_THAT(findings(report), ElementsAre("new wrong-result!"));
  EXPECT_THAT(report["findings"][0].value("summary", ""),
              HasSubstr("with 2 threads calling at once, 1 of 113"));
  EXPECT_THAT(report["findings"][0].value("benchdnn", ""),
              testing::EndsWith(" benchdnn --eltwise 113"));
}

TEST_F(Planted, ACacheThatMissesOrConfusesPrimitivesIsAFinding) {
  const auto report =
      json_of({"compare", "debian:trixie", faulty(), "--no-timing", "--case=--eltwise 114",
               "--case=--eltwise --alpha=0.5 --callers=2 115"});
  EXPECT_THAT(findings(report), ElementsAre("new wrong-result!", "new cache"));
}

// A fault of oneDNN 2.6.3 (the baseline) or 3.7.2 (the candidate) that the default cases reveal.
struct KnownFault {
  std::string side;
  std::string pattern;                 // matches the case's id, " on ", and its implementation
  std::multiset<std::string> on_avx2;  // the symptom of each case that fails on AVX2

  [[nodiscard]] bool explains(const std::string& failed_side, const json& result) const {
    const auto text =
        result.value("id", "") + " on " + result[failed_side].value("implementation", "");
    return side == failed_side && testing::Value(text, testing::MatchesRegex(pattern));
  }
};

std::multiset<std::string> times(std::size_t count, const std::string& symptom) {
  const std::vector symptoms(count, symptom);
  return {symptoms.begin(), symptoms.end()};
}

const KnownFault gnorm_gradient{"candidate", "--gnorm --dir=BWD_.* on ref:any", times(12, "value")};
const KnownFault equal_strides{"candidate", "--reorder .*--strides=.* on jit_direct_copy:uni",
                               times(6, "unwritten")};
const std::string full_size_post_op =
    "--pool .*--attr-post-ops=mul:f32:per_tensor mb1ic3ih8oh4kh3sh2ph0 on jit:.*";

const std::vector<KnownFault> known_faults{
    gnorm_gradient,
    equal_strides,
    {"candidate", full_size_post_op, {"value"}},
    {"baseline", full_size_post_op, {"value"}},
    {"baseline", "--matmul --dt=s8:s8:s32 .*add:f32:per_tensor 7x64:64x97 on gemm:jit", {"value"}},
    // These three have padded channels.
    {"baseline", "--binary --stag=aBx8b:any .*--inplace=true .* on jit:uni", times(5, "value")},
    {"baseline", "--binary --stag=aBx16b:any --alg=ge 2x8x4x1:2x8x4x1 on jit:uni", {"padding"}},
    {"baseline", "--binary --stag=aBx16b:any .*=relu 1x1x3x1:1x1x3x1 on jit:uni", {"SIGSEGV"}},
    // These show only on AVX-512: oneDNN's 5556 and 5471, a two-way GRU, and one of width 1.
    {"candidate", "--matmul .*--strides=.*"},
    {"candidate", "--matmul .* ([0-9]+x){2,}[0-9]+:.* on brg_matmul:avx(512|10).*"},
    {"candidate", "--rnn .*GRU .*--direction=(concat|sum) .*"},
    {"candidate", "--rnn .*GRU .*sic1slc1dhc1dic1 on ref.matmul"}};

// The symptoms of the cases that fail with this fault.
std::multiset<std::string> symptoms_of(const json& report, const KnownFault& fault) {
  std::multiset<std::string> symptoms;
  for (const auto& each : report["cases"]) {
    const auto& symptom = each[fault.side]["symptom"];
    if (!symptom.is_null() && fault.explains(fault.side, each))
      symptoms.insert(symptom.value("name", ""));
  }
  return symptoms;
}

// The ids of the cases that fail on this side, and not with a known fault.
std::set<std::string> unexplained(const json& report, const std::string& side) {
  std::set<std::string> ids;
  for (const auto& each : report["cases"]) {
    if (each[side]["symptom"].is_null()) continue;
    if (std::ranges::none_of(known_faults, [&](auto& fault) { return fault.explains(side, each); }))
      ids.insert(each.value("id", ""));
  }
  return ids;
}

// On AVX2, both sides have the known faults and no others.
void expect_exact_faults(const json& report) {
  for (const auto& fault : known_faults)
    EXPECT_EQ(symptoms_of(report, fault), fault.on_avx2) << fault.side << ' ' << fault.pattern;
  EXPECT_THAT(unexplained(report, "baseline"), IsEmpty());
  EXPECT_THAT(unexplained(report, "candidate"), IsEmpty());
}

// Kernels for narrow types, and those of the ukernel and the graph, differ from CPU to CPU. Their
// faults are recorded only for AVX2.
bool may_have_unknown_fault(const json& report, const std::string& id) {
  return report["isa"] != "avx2" &&
         testing::Value(
             id,
             ContainsRegex("^--(matmul|rnn|reorder|gemm) .*--(dt|sdt|ddt|cfg)=|^--(brgemm|sdpa) "));
}

// Removes the workload's cases from the report, and returns how many of them ran correctly or were
// wrong. The faults above are recorded only for the others.
std::size_t drop_workload(const std::string& name, json& report) {
  std::set<std::string> ids;
  for (const auto& workload : report["workloads"]) {
    for (const auto& use : workload["name"] == name ? workload["cases"] : json::array())
      ids.insert(use.value("id", ""));
  }
  std::size_t ran = 0;
  std::erase_if(report["cases"].get_ref<json::array_t&>(), [&](const json& each) {
    if (!ids.contains(each.value("id", ""))) return false;
    ran += each["candidate"]["checked"].is_null() ? 0 : 1;
    return true;
  });
  return ran;
}

class Releases : public Binary {
 protected:
  // The primitives for which the candidate has a correct case that was checked in full.
  static std::set<std::string> right_primitives(const json& report) {
    std::set<std::string> primitives;
    for (const auto& each : report["cases"]) {
      const auto& side = each["candidate"];
      if (side["status"] == "ok" && side["checked"] == "all")
        primitives.insert(util::words(each.value("id", ""))[0]);
    }
    return primitives;
  }

  // Compares one small case of each kind that the APIs of 0.x and 1.x take in their own way.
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
  auto report = json_of({"compare", "debian:bookworm", "debian:trixie", "--no-timing",
                         "--threads=2", "--explore=0.1"});
  // The host is at most one of the five, which all differ.
  std::set<std::string> other_isas;
  for (const auto& cpu : report["other_cpus"]) other_isas.insert(cpu.value("isa", ""));
  EXPECT_GE(other_isas.size(), 4U) << report["other_cpus"];
  EXPECT_LE(std::ranges::count(output.out, '\n'), 50);
  const auto full = upgate({"show", "--full"}).out;
  EXPECT_THAT(full, ContainsRegex("Other CPUs.*\n  x86-64:(icelake|zen4) +[1-9]"));
  EXPECT_GT(drop_workload("models", report), 500U);
  EXPECT_GT(drop_workload("explore", report), 0U);
  EXPECT_EQ(right_primitives(report).size(), 23U);
  EXPECT_THAT(report["workloads"].dump(), HasSubstr("llm:f32"));
  EXPECT_THAT(full, ContainsRegex("llm:int4.*has no kernels"));
  // A tolerance that is too tight would show as a new wrong result without a known fault.
  const auto unknown = unexplained(report, "candidate");
  std::map<std::string, std::size_t> wrong;
  for (const auto& finding : report["findings"]) {
    if (finding["kind"] != "wrong-result" || finding["origin"] != "new") continue;
    for (const std::string id : finding["cases"]) {
      if (!util::has(report["cases"], id, [](auto& each) { return each.value("id", ""); }))
        continue;
      ++wrong[util::words(id)[0]];
      EXPECT_TRUE(!unknown.contains(id) || may_have_unknown_fault(report, id)) << id;
    }
  }
  for (const auto& each : report["cases"]) {
    EXPECT_THAT(each["candidate"]["detail"].dump(),
                Not(HasSubstr("executing the primitive returned")))
        << "the worker passes other arguments than the library wants, in " << each["id"];
  }
  EXPECT_GE(wrong["--reorder"], equal_strides.on_avx2.size());
  EXPECT_EQ(wrong["--gnorm"], gnorm_gradient.on_avx2.size())
      << "its kernel is the same on every CPU";
  EXPECT_EQ(wrong["--pool"], 0U) << "the baseline has that fault too";
  if (report["isa"] == "avx2") expect_exact_faults(report);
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

// No package has 1.x. Without its second pooling function, 2.0 is detected as 1.x, and it has
// the whole API of 1.x.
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
