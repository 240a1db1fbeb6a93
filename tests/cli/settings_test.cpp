// Policies, sweeps and calibration, through the binary.
#include "tests/support/binary.hpp"

namespace upgate::test {
namespace {
using nlohmann::json;

class Settings : public Binary {
 protected:
  json untimed(Arguments flags) {
    flags.insert(flags.begin(), {"compare", "debian:bookworm", "debian:trixie", "--no-timing",
                                 "--case", "--eltwise 64"});
    return json_of(flags);
  }
};

// Debian's library grew by more than 5 % between these two.
TEST_F(Settings, ThePolicyComesFromTheFolderOrFromConfig) {
  const std::string strict = "thresholds.size = '5%'\nblock.size = true\n";
  put(folder / "upgate.toml", strict);
  const auto report = untimed({});
  EXPECT_EQ(output.exit.code, 1);
  EXPECT_EQ(report["findings"][0]["kind"], "size");
  EXPECT_EQ(report["candidate"]["size_bytes"], fs::file_size(debian("trixie").tree.library));
  EXPECT_THAT(report["findings"][0].value("reproducer", ""), HasSubstr("--config upgate.toml"));

  put(folder / "ours.toml", strict + "[[accept]]\nkind = 'size'\nreason = 'new kernels'\n" +
                                "[[override]]\nworkload = 'vgg'\nthreshold = 9");
  EXPECT_EQ(untimed({"--config", "ours.toml"})["findings"][0]["accepted"], "new kernels");
  EXPECT_TRUE(output.exit.ok());
  EXPECT_THAT(output.out,
              AllOf(HasSubstr("accepted: new kernels"), HasSubstr("line 6 matches nothing")));
}

TEST_F(Settings, MemoryIsMeasuredWithoutTimingAndStartupIsNot) {
  const auto side = untimed({"--case", "--eltwise 4096x4096"})["cases"][1]["candidate"];
  EXPECT_GT(side["peak_memory_bytes"], 2 * 4096 * 4096 * 4);
  EXPECT_EQ(side["scratchpad_bytes"], 0);
  EXPECT_TRUE(side.at("creation_ns").is_null());
}

TEST_F(Settings, ASweepHasAReportForEachPointAndSaysWhichWereNotTested) {
  if (system::run_checked({{"/bin/uname", "-m"}}) != "x86_64")
    GTEST_SKIP() << "these ISAs are x86's";
  const auto sweep = untimed({"--isa", "sse41,avx2_vnni_2", "--threads", "1,2"});
  EXPECT_EQ(output.exit.code, 3);
  EXPECT_THAT(output.out,
              StartsWith("UNDECIDED  native/avx2_vnni_2/1, native/avx2_vnni_2/2: nothing"));
  EXPECT_THAT(output.out, testing::ContainsRegex("\n 1 +change in size[^\n]*also on 3 other jobs"));
  EXPECT_EQ(output.out.find("change in size"), output.out.rfind("change in size"));
  const auto& reports = sweep["reports"];
  ASSERT_EQ(reports.size(), 4U);
  EXPECT_EQ(reports[0]["candidate"]["threads"], 1);
  EXPECT_EQ(reports[1]["candidate"]["threads"], 2);
  EXPECT_EQ(reports[1]["verdict"], "pass");
  EXPECT_EQ(reports[1]["cases"][0]["candidate"]["implementation"], "jit:sse41");
  EXPECT_EQ(reports[2]["not_tested"][0]["what"], "the ISA avx2_vnni_2");
}

TEST_F(Settings, CalibrateTellsTheNoiseOrThatItWasNotMeasured) {
  const auto calibrate = [&](const std::string& line) {
    return json_of(
        {"calibrate", "debian:trixie", "--case", line, "--threads", "1", "--budget", "5"});
  };
  const auto noise = calibrate("--eltwise 64")["noise"];
  EXPECT_TRUE(output.exit.ok());
  ASSERT_EQ(noise.size(), 1U);
  EXPECT_GT(noise[0]["deviation"], 0);
  EXPECT_THAT(output.out, AllOf(HasSubstr("needs about --budget "), HasSubstr("What to change")));

  EXPECT_THAT(calibrate("--eltwise 1024x1024x1024x1024")["noise"], IsEmpty()) << "too large to run";
  EXPECT_EQ(output.exit.code, 3);
  EXPECT_THAT(output.out, HasSubstr("The noise was not measured"));
}

}  // namespace
}  // namespace upgate::test
