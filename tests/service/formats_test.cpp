// What format 1 stored opens, whole, in this release. The files in tests/formats never change.
#include "core/config/config.hpp"
#include "core/report/json.hpp"
#include "tests/service/running.hpp"

namespace upgate::test {
namespace {

class FormatOne : public Running {
 protected:
  static fs::path frozen(const std::string& name) {
    return fs::path(UPGATE_TESTS) / "formats/1" / name;
  }
  static json frozen_json(const std::string& name) {
    return json::parse(system::read_file(frozen(name)));
  }

  // Fields may have been added since.
  static void expect_all_of(const json& then, const json& now) {
    for (const auto& change : json::diff(then, now))
      EXPECT_EQ(change.at("op"), "add") << change.dump().substr(0, 300);
  }
};

TEST_F(FormatOne, TheDatabaseGivesTheSameAnswersAndTakesNewWork) {
  fs::create_directories(folder / "data");
  fs::copy_file(frozen("upgate.db"), folder / "data/upgate.db");
  fs::permissions(folder / "data/upgate.db", fs::perms::owner_write, fs::perm_options::add);
  put(folder / "upgate.toml", "service = { public-pages = true, keep-traces-days = 36500 }");
  serve();
  EXPECT_EQ(api.call("GET", "comparisons").status, 401);
  const auto stored = frozen_json("answers.json");
  api.token = stored.at("token");
  for (const auto& [path, answer] : stored.at("answers").items()) {
    SCOPED_TRACE(path);
    expect_all_of(answer, api.get(path));
  }
  const auto page = [&](const std::string& path) {
    return system::HttpClient().send({"GET", api.url + path, {{"Accept", "text/html"}}}).body;
  };
  EXPECT_THAT(page("/comparisons/4"), AllOf(HasSubstr("SIGSEGV"), HasSubstr("ranker")));
  EXPECT_THAT(page("/searches/5"), HasSubstr("2x1x160x20"));
  EXPECT_THAT(page("/history"), HasSubstr("ranker"));
  EXPECT_THAT(page("/pulls/acme/framework/7"),
              AllOf(HasSubstr("0d70cc336530"), HasSubstr("v3.6.1")));
  EXPECT_THAT(api.call("GET", "jobs/4/files/candidate.log").text, HasSubstr("oneDNN v3.12.1"));
  EXPECT_EQ(api.submit({{"workloads", {"ranker-a291393286c4.json"}}}), "comparisons/6");
}

TEST_F(FormatOne, TheReportIsReadAndWrittenAgainWithNothingLost) {
  const auto report = core::parse_report(system::read_file(frozen("report.json")));
  EXPECT_EQ(report.verdict, core::Verdict::fail);
  auto stored = frozen_json("report.json");
  // No page needs these two, and the API passes a report on as it was stored.
  for (const auto* unread : {"api", "kernel_time_share"}) stored.erase(unread);
  expect_all_of(stored, json::parse(core::to_json(report)));
}

TEST_F(FormatOne, TheWorkloadIsImportedWithNothingLost) {
  expect_all_of(frozen_json("ranker.json"),
                json::parse(upgate({"workload", "import", frozen("ranker.json")}).out));
}

TEST_F(FormatOne, TheConfigurationMeansWhatItMeant) {
  const auto config =
      core::parse_config(system::read_file(frozen("upgate.toml")), frozen("upgate.toml"));
  const auto& policy = config.policy;
  EXPECT_DOUBLE_EQ(policy.thresholds.workload, 0.03);
  EXPECT_DOUBLE_EQ(policy.overrides.at(0).threshold, 0.15);
  EXPECT_TRUE(policy.blocking.contains(core::Kind::memory));
  EXPECT_EQ(policy.slower_case_blocks_past, 0.25);
  EXPECT_EQ(policy.acceptances.at(0).up_to, 0.4);
  EXPECT_EQ(config.workloads.at(0).file, frozen("ranker.json"));
  EXPECT_EQ(config.workloads.at(1).command.value_or(core::Command{}).metric, "latency: {} ms");
  EXPECT_TRUE(config.workloads.at(1).is_private);
  EXPECT_EQ(config.targets.at(0).architecture, core::aarch64);
  EXPECT_EQ(config.service.memory, 8'000'000'000);
  EXPECT_EQ(config.pins.at(0).pattern, "ONEDNN_VERSION={}");
  EXPECT_EQ(config.branches.unreleased, core::Strictness::refuse);
  EXPECT_THAT(config.pull_requests.run.workloads, ElementsAre("kernels", "ranker"));
  EXPECT_EQ(config.github.value_or(core::GitHub{}).app_id, "123456");
  EXPECT_EQ(config.nightlies.at(0).at, std::chrono::minutes(210));
}

}  // namespace
}  // namespace upgate::test
