#include "workloads/file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <nlohmann/json.hpp>
#include <random>

#include "core/report/json.hpp"
#include "core/report/search.hpp"
#include "tests/support/logs.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/input.hpp"
#include "workloads/saved.hpp"
#include "workloads/tally.hpp"

namespace upgate::test {
namespace {

class File : public testing::Test {
 protected:
  [[nodiscard]] core::Workload read(const std::string& bytes) const {
    return workloads::read_file(put(folder / "file", bytes));
  }
  [[nodiscard]] std::string refusal(const std::string& bytes) const {
    return error_of<util::InputError>([&] { return read(bytes); });
  }

  [[nodiscard]] std::string gzipped(const std::string& text) const {
    auto* file = gzopen((folder / "zipped").c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    std::ifstream stream(folder / "zipped");
    return {std::istreambuf_iterator(stream), {}};
  }

  // As PowerShell redirects.
  static std::string in_utf16(const std::string& ascii) {
    std::string wide = "\xFF\xFE";
    for (const char c : util::replace_all(ascii, "\n", "\r\n")) wide += {c, '\0'};
    return wide;
  }

  TemporaryFolder folder;
};

TEST_F(File, EachKindReadsAlikeHoweverItIsSaved) {
  const auto workload = read(small_log);
  std::string lines;
  for (const auto& use : uses_of(workload))
    lines += use.case_id + "n\"a*" + std::to_string(use.calls) + "\"\n";
  for (const auto& text :
       {std::string(small_log), lines, workloads::saved_text(workload), core::to_json(workload)}) {
    for (const auto& bytes :
         {text, "\xEF\xBB\xBF" + text, in_utf16(text), gzipped(text), gzipped(in_utf16(text)),
          util::replace_all(text, "relu", "\x1b[01;31m\x1b[Krelu\x1b[m\x1b[K"), util::trim(text),
          "Our shapes\n```\n" + text + "```\n", "\n\n" + util::replace_all(text, "\n", " \r\n")})
      EXPECT_EQ(contents(read(bytes)), small_contents) << text;
  }
}

TEST_F(File, ALogMayStartAfterAnyAmountOfOtherOutput) {
  const std::string bar(workloads::Input::longest_line - 150, '=');
  EXPECT_EQ(contents(read("--help me\n{\n" + bar + util::replace_all(small_log, "\n", "\r"))),
            small_contents);
  EXPECT_EQ(contents(read(util::replace_all(small_log, "onednn", "#12 3.4 onednn"))),
            small_contents);
  EXPECT_THAT(contents(read(util::replace_all(util::replace_all(small_log, "loading the model", ""),
                                              "onednn", "# onednn") +
                            "--sum 7\n")),
              ElementsAre("1 --sum 7"));
}

TEST_F(File, ALogWithoutExecutionsSaysHowToRecordOne) {
  for (const auto* text : {"", "step 1\nstep 2\n", "onednn_verbose,v1,info,oneDNN v3.7.2\n"})
    EXPECT_THAT(refusal(text),
                AllOf(HasSubstr("no execution lines"), HasSubstr("ONEDNN_VERBOSE=1")));
}

TEST_F(File, CompressedDataThatEndsEarlyIsNeverTakenForTheWhole) {
  const auto log = gzipped(small_log);
  EXPECT_THAT(read(log.substr(0, log.size() - 12)).facts.notes,
              testing::Contains(HasSubstr("cut short")));
  const auto lines = gzipped("--eltwise 12345678\n");
  EXPECT_THAT(refusal(lines.substr(0, lines.size() - 12)), HasSubstr("cut short"));
}

TEST_F(File, AnArchiveIsNamedWithItsUnpacker) {
  auto tar = std::string("a.log");
  tar.resize(257);
  (tar += "ustar").resize(512);
  for (const auto& [bytes, advice] : std::vector<std::pair<std::string, std::string>>{
           {"PK\x03\x04", "a zip archive. Unpack it with 'unzip'"},
           {"\3757zXZ", "'xz -dk'"},
           {"\x28\xB5\x2F\xFD", "'zstd -d'"},
           {"BZh91AY&SY", "'bzip2 -dk'"},
           {tar + small_log, "'tar -xf'"},
           {gzipped(tar + small_log), "'tar -xf'"}})
    EXPECT_THAT(refusal(bytes), HasSubstr(advice));
}

TEST_F(File, AReportIsNamedAsOneWhateverItQuotes) {
  core::Report report;
  report.cases.resize(2000);
  for (auto& each : report.cases) each.sides.candidate.trace = small_log;
  core::Sweep sweep;
  sweep.reports = {report};
  const auto comparison =
      R"({"id": "1", "state": "done", "verdict": "pass", "reports": [)" + to_json(report) + "]}";
  for (const auto& json :
       {to_json(report), to_json(sweep), core::json_of_review({}, {}), comparison,
        to_json(core::Bisection{}), to_json(core::Recommendation{})}) {
    for (const auto& text : {json, nlohmann::json::parse(json).dump(), "```json\n" + json + "```"})
      EXPECT_THAT(refusal(text), HasSubstr("is a report")) << text.substr(0, 200);
  }
  for (const std::string start :
       {"FAIL  1 new crash\n  upgate compare a b --case '--sum 7'\n", "## ✅ PASS\n--sum 7\n",
        "<!DOCTYPE html>\n<title>a · upgate</title>\n--sum 7\n"})
    EXPECT_THAT(refusal(start), HasSubstr("is a report")) << start;
}

TEST_F(File, ALogOrAListMayStartLikeAReport) {
  for (const std::string start : {"{\"verdict\": 1}\n", "PASS  baseline.test\n"})
    EXPECT_EQ(contents(read(start + small_log)), small_contents) << start;
  EXPECT_THAT(contents(read("FAIL  --sum 7\n")), ElementsAre("1 --sum 7"));
}

TEST_F(File, ASavedWorkloadMayHaveSeventyThousandLongEntriesOnOneLine) {
  std::string text = R"({"cases":[)";
  for (int entry = 0; entry < 70'000; ++entry)
    text += fmt::format(R"({{"id":"--sum 7","calls":1,"layer":"{:x<250}"}},)", entry);
  text.back() = ']';
  EXPECT_THAT(contents(read(text + "}")), ElementsAre("70000 --sum 7"));
}

TEST_F(File, ASavedWorkloadHoldsNoNamesAndKeepsWhatWasSkipped) {
  auto workload = read("--ip mb1ic2oc3n\"secret_head*7\"\n--ip --dt=f128 mb1ic2oc3\n");
  workload.facts.is_private = true;
  const auto text = workloads::saved_text(workload);
  EXPECT_THAT(text, AllOf(Not(HasSubstr("secret")), Not(HasSubstr("file"))));
  const auto again = read(text);
  EXPECT_THAT(contents(again),
              ElementsAre("7 --ip mb1ic2oc3", StartsWith("1 the data type 'f128'")));
  EXPECT_TRUE(again.facts.is_private);
}

TEST(RoundTrip, OfASavedWorkload) {
  const auto suite = workloads::load("kernels");
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    // Sixteenths are exact in the four decimals that a saved workload keeps.
    const auto count = [&](workloads::Tally::Count& entry) {
      const auto calls = 1 + static_cast<int>(random() % 1000);
      entry.add(calls, util::Milliseconds(static_cast<double>(random() % 50) / 16));
    };
    workloads::Tally tally;
    for (auto left = 1 + random() % 20; left > 0; --left) {
      const auto* kernel = random() % 2 == 0 ? "" : "jit:avx2";
      count(tally.replay(suite.cases[random() % suite.cases.size()], "", kernel));
    }
    if (random() % 2 == 0) count(tally.skip("it ran on a GPU", core::SkipKind::on_gpu));
    if (random() % 2 == 0) count(tally.skip("the \"line\" is damaged"));
    if (random() % 2 == 0) tally.note("a note → with a \\");
    auto workload = std::move(tally).finish();
    workload.facts.is_private = random() % 2 == 0;

    const auto read = workloads::read_saved(workloads::saved_text(workload), "saved");
    ASSERT_EQ(core::to_json(read), core::to_json(workload)) << "seed " << seed;
    ASSERT_EQ(util::map(read.facts.skipped, &core::Skipped::kind),
              util::map(workload.facts.skipped, &core::Skipped::kind))
        << "seed " << seed;
  }
}

TEST_F(File, ASavedWorkloadThatWasEditedBadlyIsRefused) {
  EXPECT_THAT(refusal(R"({"format": 2, "cases": []})"), HasSubstr("a later upgate"));
  EXPECT_THAT(refusal(R"({"cases": [{"id": "--sum 7", "calls": 1.5}]})"),
              HasSubstr("whole number"));
  EXPECT_THAT(refusal(R"({"cases": [], "privat": true})"), HasSubstr("Did you mean 'private'?"));
  EXPECT_THAT(refusal("{\n\"cases\": [,]}"), HasSubstr("line 2"));
  EXPECT_THAT(refusal("{\"cases\":" + std::string(100'000, '[')), HasSubstr("nested"));
}

}  // namespace
}  // namespace upgate::test
