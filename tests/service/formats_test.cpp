// What format 1 stored opens, whole, in this release. The files in tests/formats never change.
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fmt/format.h>

#include "core/config/config.hpp"
#include "core/report/json.hpp"
#include "server/bot/pull_state.hpp"
#include "tests/service/running.hpp"
#include "util/gzip.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

class FormatOne : public Running {
 protected:
  static fs::path frozen(const std::string& name) {
    return fs::path(UPGATE_TESTS) / "formats/1" / name;
  }
  static json frozen_json(const std::string& name) {
    return json::parse(system::read_file(frozen(name)));
  }

  // Such as "add /waivers/0/since". A test names each field that came after format 1.
  static std::vector<std::string> changes(const json& then, const json& now) {
    std::vector<std::string> found;
    for (const auto& change : json::diff(then, now))
      found.push_back(change.value("op", "") + " " + change.value("path", ""));
    return found;
  }

  fs::path copy_database(const fs::path& name) {
    return put(folder / name, system::read_file(frozen("upgate.db")));
  }

  void serve_the_database() {
    copy_database("data/upgate.db");
    put(folder / "upgate.toml", "service = { public-pages = true, keep-traces-days = 36500 }");
    serve();
  }

  // The rows of a query of the database as format 1 left it.
  std::vector<std::vector<std::string>> stored_rows(const std::string& query) {
    return rows_of(copy_database("frozen.db"), query);
  }

  static std::vector<std::vector<std::string>> rows_of(const fs::path& file,
                                                       const std::string& query) {
    const SQLite::Database database(file.string());
    std::vector<std::vector<std::string>> rows;
    for (SQLite::Statement statement(database, query); statement.executeStep();) {
      auto& row = rows.emplace_back();
      for (int column = 0; column < statement.getColumnCount(); ++column)
        row.push_back(statement.getColumn(column).getString());
    }
    return rows;
  }
};

TEST_F(FormatOne, OpeningTheDatabaseChangesNoStoredValue) {
  serve_the_database();
  // Migration 005 has the history filled in again.
  ASSERT_TRUE(eventually([&] {
    return rows_of(folder / "data/upgate.db",
                   "SELECT id FROM jobs WHERE state = 'done' AND NOT is_in_history")
        .empty();
  }));
  server->terminate();
  ASSERT_EQ(exit_of(server), 0);
  const auto tables = stored_rows(
      "SELECT t.name, group_concat(c.name) FROM sqlite_schema t, pragma_table_info(t.name) c "
      "WHERE t.type = 'table' GROUP BY t.name");
  ASSERT_EQ(tables.size(), 19U);
  for (const auto& table : tables) {
    const auto query = fmt::format("SELECT {1} FROM {0} ORDER BY {1}", table[0], table[1]);
    EXPECT_TRUE(rows_of(folder / "data/upgate.db", query) == stored_rows(query)) << table[0];
  }
}

TEST_F(FormatOne, EveryStoredFileAndUploadIsServedByteForByte) {
  serve_the_database();
  api.token = frozen_json("answers.json").at("token");
  const auto files = stored_rows("SELECT 'jobs/' || job || '/files/' || name, gzip FROM files");
  ASSERT_EQ(files.size(), 16U);
  const Headers headers{{"Authorization", "Bearer " + api.token}};
  for (const auto& file : files) {
    EXPECT_EQ(system::HttpClient().send({"GET", api.url + "/api/v1/" + file[0], headers}).body,
              util::gunzip(file[1]));
  }
  EXPECT_EQ(api.call("GET", "workloads/ranker-a291393286c4.json").text,
            stored_rows("SELECT saved FROM uploads").at(0).at(0));
}

TEST_F(FormatOne, APullRequestIsReadWithNothingLostAndEachPushKeepsItsVerdict) {
  const auto state = stored_rows("SELECT state FROM pulls").at(0).at(0);
  EXPECT_THAT(
      changes(json::parse(state), json::parse(server::to_json(server::parse_pull_state(state)))),
      ElementsAre("add /waivers/0/since", "add /queued"));
  serve_the_database();
  std::vector<std::string> reports;
  for (const auto& push : stored_rows("SELECT plan, report_key FROM validations ORDER BY id")) {
    EXPECT_THAT(changes(json::parse(push[0]),
                        json::parse(server::to_json(server::parse_validation(push[0])))),
                ElementsAre("add /review/not_run"));
    reports.push_back(api.call("GET", "/reports/" + push[1]).text);
  }
  const auto report = [](const char* head, const char* headline, const char* candidate) {
    return AllOf(
        StartsWith(fmt::format("acme/framework#7 at {}\n{}\ndnnl.cmake: git:v3.6 → git:{}\n", head,
                               headline, candidate)),
        testing::ContainsRegex("\n 1 [^\n]*crash"));
  };
  const auto* accepted =
      "PASS  the policy lets through 1 new failure; 1 accepted finding; speed was not measured";
  EXPECT_THAT(reports,
              ElementsAre(report("b6d9e51af12e978fda02ef51b334c7c5d193ec15", accepted, "v3.6.1"),
                          report("0d70cc3365306e43d48975083f2a5f62cf5bf6bf", accepted, "v3.6.1"),
                          report("aead29e34de7e43e0ff6443b28e8e0efc13f8195", "FAIL  why", "v3.7")));
}

TEST_F(FormatOne, TheDatabaseGivesTheSameAnswersAndTakesNewWork) {
  serve_the_database();
  EXPECT_EQ(api.call("GET", "comparisons").status, 401);
  const auto stored = frozen_json("answers.json");
  api.token = stored.at("token");
  for (const auto& [path, answer] : stored.at("answers").items())
    EXPECT_THAT(changes(answer, api.get(path)), IsEmpty()) << path;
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
  // The share is derived from times that format 1 did not store. No page needs it, and the API
  // passes a report on as it was stored.
  auto found = changes(frozen_json("report.json"), json::parse(core::to_json(report)));
  std::erase_if(found, [](const std::string& change) {
    return change.starts_with("add ") && change.ends_with("/not_slower");
  });
  EXPECT_THAT(found, ElementsAre("add /baseline/threading", "add /candidate/threading",
                                 "add /findings/0/number", "add /findings/0/reach",
                                 "replace /kernel_time_share", "add /caveats", "add /dispatch_only",
                                 "add /doubts", "add /explored"));
}

TEST_F(FormatOne, TheWorkloadIsImportedWithNothingLost) {
  const auto imported = upgate({"workload", "import", frozen("ranker.json")}).out;
  EXPECT_THAT(changes(frozen_json("ranker.json"), json::parse(imported)), IsEmpty());
}

// Between them, these tests name every key of the file.
class FormatOneSettings : public FormatOne {
 protected:
  const core::Config config =
      core::parse_config(system::read_file(frozen("upgate.toml")), frozen("upgate.toml"));
};

TEST_F(FormatOneSettings, ThePolicyMeansWhatItMeant) {
  using core::Kind;
  const auto& policy = config.policy;
  EXPECT_DOUBLE_EQ(policy.thresholds.workload, 0.03);
  EXPECT_DOUBLE_EQ(policy.thresholds.of_case, 0.06);
  EXPECT_DOUBLE_EQ(policy.thresholds[core::Kind::creation_time], 0.6);
  EXPECT_DOUBLE_EQ(policy.thresholds[core::Kind::first_run], 0.7);
  EXPECT_DOUBLE_EQ(policy.thresholds[core::Kind::memory], 0.15);
  EXPECT_DOUBLE_EQ(policy.thresholds[core::Kind::size], 0.2);
  ASSERT_EQ(policy.overrides.size(), 1U);
  EXPECT_EQ(policy.overrides[0].selector.workload, "bert");
  EXPECT_EQ(policy.overrides[0].selector.case_id, "--softmax *");
  EXPECT_DOUBLE_EQ(policy.overrides[0].threshold, 0.15);
  EXPECT_EQ(policy.blocking, (std::set{Kind::build, Kind::crash, Kind::wrong_result, Kind::timeout,
                                       Kind::unsupported, Kind::memory}));
  EXPECT_TRUE(policy.slower_workload_blocks);
  EXPECT_FALSE(policy.slower_named_case_blocks);
  EXPECT_EQ(policy.slower_case_blocks_past, 0.25);
  ASSERT_EQ(policy.acceptances.size(), 1U);
  EXPECT_EQ(policy.acceptances[0].selector.workload, "bert:int8");
  EXPECT_EQ(policy.acceptances[0].kind, Kind::slower);
  EXPECT_EQ(policy.acceptances[0].up_to, 0.4);
  EXPECT_EQ(policy.acceptances[0].reason, "We serve int8 on VNNI machines only.");
}

TEST_F(FormatOneSettings, TheWorkloadsMeanWhatTheyMeant) {
  ASSERT_EQ(config.workloads.size(), 2U);
  EXPECT_EQ(config.workloads[0].name, "ranker");
  EXPECT_EQ(config.workloads[0].file, frozen("ranker.json"));
  EXPECT_FALSE(config.workloads[0].is_private);
  EXPECT_EQ(config.workloads[1].name, "serving");
  EXPECT_TRUE(config.workloads[1].is_private);
  EXPECT_EQ(config.workloads[1].labels, Texts{"internal"});
  const auto serving = config.workloads[1].command.value_or(core::Command{});
  EXPECT_EQ(serving.directory, "/srv/serving");
  EXPECT_EQ(serving.reads, Texts{"/srv/models"});
  EXPECT_EQ(serving.build, (std::vector<Texts>{{"make", "PREFIX={prefix}", "OUT={work}"}}));
  EXPECT_EQ(serving.run, Texts{"{work}/bench"});
  EXPECT_EQ(serving.environment, (Headers{{"MODE", "fast"}}));
  EXPECT_EQ(serving.timeout, 300s);
  EXPECT_EQ(serving.metric, "latency: {} ms");
  EXPECT_FALSE(serving.higher_is_better);
}

TEST_F(FormatOneSettings, TheTargetsMeanWhatTheyMeant) {
  ASSERT_EQ(config.targets.size(), 2U);
  EXPECT_EQ(config.targets[0].name, "graviton");
  EXPECT_EQ(config.targets[0].architecture, core::aarch64);
  EXPECT_EQ(config.targets[0].acl, "v24.11.1");
  EXPECT_EQ(config.targets[0].cmake_options, Texts{"ONEDNN_CPU_RUNTIME=OMP"});
  EXPECT_TRUE(config.targets[0].needs_speed);
  EXPECT_EQ(config.targets[0].threads, 4);
  EXPECT_EQ(config.targets[0].labels, Texts{"c7g"});
  EXPECT_EQ(config.targets[0].partition, "bench");
  EXPECT_EQ(config.targets[0].constraint, "c7g");
  EXPECT_EQ(config.targets[1].name, "clang");
  EXPECT_EQ(config.targets[1].compiler, "clang++-19");
  EXPECT_TRUE(config.targets[1].build_only);
}

TEST_F(FormatOneSettings, TheServiceMeansWhatItMeant) {
  const auto& service = config.service;
  EXPECT_EQ(service.sources, (Texts{"debian:*", "git:v3.*"}));
  EXPECT_EQ(service.acls, Texts{"v24.*"});
  EXPECT_EQ(service.cmake_options, Texts{"ONEDNN_CPU_RUNTIME=*"});
  EXPECT_EQ(service.default_targets, (Texts{"x86-64", "aarch64"}));
  EXPECT_TRUE(service.has_public_pages);
  EXPECT_EQ(service.longest_budget, 600s);
  EXPECT_EQ(service.memory, 8'000'000'000);
  EXPECT_EQ(service.job_timeout, 7200s);
  EXPECT_EQ(service.lease, 30s);
  EXPECT_EQ(service.runner_wait, 600s);
  EXPECT_EQ(service.attempts, 2);
  EXPECT_EQ(service.keep_traces_days, 7);
  EXPECT_EQ(service.url, "https://upgate.example");
  EXPECT_EQ(service.program, "/usr/bin/upgate");
  EXPECT_EQ(service.runner_arguments, (Texts{"--ca-file", "/etc/ssl/ours.pem"}));
}

TEST_F(FormatOneSettings, TheTablesForPullRequestsMeanWhatTheyMeant) {
  using core::Strictness;
  ASSERT_EQ(config.pins.size(), 1U);
  EXPECT_EQ(config.pins[0].file, "docker/Dockerfile");
  EXPECT_EQ(config.pins[0].pattern, "ONEDNN_VERSION={}");
  EXPECT_EQ(config.pins[0].spec, "git:v{}");
  EXPECT_EQ(config.pins[0].targets, Texts{"graviton"});
  EXPECT_EQ(config.branches.main_branch, "trunk");
  EXPECT_EQ(config.branches.release, Texts{"release/*"});
  EXPECT_EQ(config.branches.unreleased, Strictness::refuse);
  EXPECT_EQ(config.branches.dropped_commits, Strictness::off);
  EXPECT_EQ(config.branches.not_a_fix, Strictness::warn);
  EXPECT_EQ(config.branches.not_on_main, Strictness::warn);
  EXPECT_EQ(config.branches.no_nightly, Strictness::off);
  EXPECT_EQ(config.pull_requests.run.workloads, (Texts{"kernels", "ranker"}));
  EXPECT_EQ(config.pull_requests.run.budget, util::Seconds(300));
  EXPECT_EQ(config.pull_requests.labels,
            (Texts{"onednn: ok", "upgate: fail", "upgate: undecided"}));
  EXPECT_EQ(config.pull_requests.author_labels, Texts{"needs-*"});
  EXPECT_TRUE(config.pull_requests.always_reports);
  const auto github = config.github.value_or(core::GitHub{});
  EXPECT_EQ(github.repositories, Texts{"acme/*"});
  EXPECT_EQ(github.app_id, "123456");
  EXPECT_EQ(github.public_url, "https://upgate.example");
  EXPECT_EQ(github.name, "gate");
  ASSERT_EQ(config.nightlies.size(), 1U);
  EXPECT_EQ(config.nightlies[0].repository, "acme/framework");
  EXPECT_EQ(config.nightlies[0].at, 3h + 30min);
  EXPECT_EQ(config.nightlies[0].against, Texts{"release"});
  EXPECT_EQ(config.nightlies[0].run.workloads, Texts{"kernels"});
}

}  // namespace
}  // namespace upgate::test
