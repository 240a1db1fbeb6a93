// Comparisons for x86 CPUs that the machine does not have.
#include <elf.h>

#include "system/cpu.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/needs.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

// tests/support/faulty.hpp says which length has which fault.
class OnSapphireRapids : public Binary {
 protected:
  void SetUp() override {
    Binary::SetUp();
    if (system::architecture() != "x86_64") GTEST_SKIP() << "this machine is no x86";
  }

  nlohmann::json compared(const std::string& baseline, const std::string& candidate,
                          Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {"compare", baseline, candidate, "--target=x86-64:Sapphire_Rapids"});
    return json_of(arguments);
  }
};

TEST_F(OnSapphireRapids, AmxIsPickedAndNothingIsExecutedInTheSandboxToo) {
  if (const auto why = lack_of(); !why.empty()) GTEST_SKIP() << why;
  const auto report =
      compared("debian:trixie", faulty(),
               {"--case=--matmul --dt=bf16 64x256:256x256", "--case=--eltwise 101", "--sandbox"});
  EXPECT_THAT(output.out, AllOf(StartsWith("PASS"), HasSubstr("; nothing was executed")))
      << "the second case crashes when it is executed";
  EXPECT_EQ(report["dispatch_only"], true);
  EXPECT_EQ(report["threads"], 56);
  const auto& side = report["cases"][0]["candidate"];
  EXPECT_EQ(side["implementation"], "brg_matmul:avx10_1_512_amx");
  EXPECT_EQ(side["status"], "not-run");
  EXPECT_EQ(side["created"], true);
  EXPECT_TRUE(side["checked"].is_null());
  EXPECT_GT(side["scratchpad_bytes"], 0);
}

TEST_F(OnSapphireRapids, ACrashInCreationALostCaseAndAFallbackBlockAndCanBeFixed) {
  const Arguments planted{"--case=--eltwise 109", "--case=--eltwise 111", "--case=--eltwise 112"};
  EXPECT_THAT(findings(compared("debian:trixie", faulty(), planted)),
              ElementsAre("new crash!", "new unsupported!", "new fallback!"));
  EXPECT_THAT(findings(compared(faulty(), "debian:trixie", planted)),
              ElementsAre("fixed crash", "fixed unsupported", "fixed fallback"));
  EXPECT_EQ(output.exit.code, 0);
}

TEST_F(OnSapphireRapids, AFallbackOfF16MatmulsIsFoundInRealNetworksAndCanBeBisected) {
  const auto report = compared("debian:trixie", faulty(), {"--workload=models", "--no-timing"});
  ASSERT_THAT(findings(report), ElementsAre("new fallback!"));
  const auto& finding = report["findings"][0];
  EXPECT_THAT(finding.value("summary", ""), HasSubstr("brg_matmul:avx10_1_512 → ref:any"));
  EXPECT_THAT(finding.value("reproducer", ""), HasSubstr("--target x86-64:sapphire-rapids"));
  const auto found = json_of({"bisect", "debian:trixie", faulty(), "--case", finding["case"],
                              "--target=x86-64:sapphire-rapids"});
  ASSERT_EQ(found["changes"].size(), 1U) << output.out;
  EXPECT_EQ(found["changes"][0]["kind"], "fallback");
}

TEST_F(OnSapphireRapids, NoCaseGetsTheImplementationOfAnEarlierOneFromTheLibrarysCache) {
  const auto report = compared("debian:trixie", "debian:trixie",
                               {"--case=--reorder --stag=ba --dtag=ab 1x3",
                                "--case=--reorder --stag=ab --dtag=ab 1x3", "--no-timing"});
  EXPECT_EQ(report["cases"][0]["candidate"]["implementation"], "jit:uni");
  EXPECT_EQ(report["cases"][1]["candidate"]["implementation"], "jit_direct_copy:uni");
}

TEST_F(OnSapphireRapids, ALibraryThatCannotBeMadeToSeeItIsUndecidedAndNotRunAsTheHost) {
  const auto real = debian("trixie");
  const auto prefix = shared_cache() / "prefixes/without functions";
  copy_tree(real.tree, prefix, "");
  fs::remove(prefix / "lib");
  fs::create_directory(prefix / "lib");
  fs::create_symlink(real.tree.library.filename(), prefix / "lib/libdnnl.so.3.6");
  auto library = system::read_file(real.tree.library);
  auto* header = reinterpret_cast<Elf64_Ehdr*>(library.data());
  for (auto& segment :
       std::span(reinterpret_cast<Elf64_Phdr*>(&library[header->e_phoff]), header->e_phnum)) {
    if (segment.p_type == PT_GNU_EH_FRAME) segment.p_type = PT_NULL;
  }
  system::write_file(prefix / "lib" / real.tree.library.filename(), library);
  const auto report = compared("debian:trixie", prefix, {"--case=--eltwise 64"});
  EXPECT_EQ(output.exit.code, 3);
  EXPECT_THAT(output.out, HasSubstr("the candidate cannot be made to see another CPU"));
  EXPECT_TRUE(report["cases"][0]["candidate"]["implementation"].is_null());
}

}  // namespace
}  // namespace upgate::test
