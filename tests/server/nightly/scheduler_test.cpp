#include "server/nightly/scheduler.hpp"
#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "db/outbox.hpp"
#include "tests/server/served.hpp"
#include "tests/support/github.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using testing::SizeIs;

// The scheduler runs on the test's clock, and posts to the test's webhook.
class Nights : public testing::Test {
 protected:
  void SetUp() override {
    onednn.release("v3.9");
    onednn.release("v3.10");
    onednn.release("v3.11-rc");
    github.framework.change({{"dnnl.cmake", cmake_pin("v3.9")}});
    hook.start({[this](const server::Request&) {
                  return server::Dispatch{"", 1U << 20U, server::Lane::pool,
                                          [this](const server::Request& request) {
                                            if (hook_status == 200)
                                              notices.push_back(json::parse(request.body));
                                            return server::Response{hook_status};
                                          }};
                },
                [](auto&&...) {}});
    put(folder / "nightly-webhook", "\xEF\xBB\xBF" + hook.url() + "/secret\r\n");
    file.config = core::parse_config(github.configure(folder.path(), false) +
                                         "[[nightly]]\nrepository = 'Acme/Framework'\nat = '2:30'",
                                     "");
  }

  // A new object each time, as after a restart.
  void pass(std::chrono::minutes time) {
    now += time;
    for (int round = 0; round < 3; ++round) server::NightlyScheduler(context).tick(now);
  }

  // Returns the jobs' candidates.
  std::vector<std::string> run_jobs(bool head_crashes) {
    std::vector<std::string> candidates;
    while (const auto job = queue.take({"1", "one", "x86_64"})) {
      EXPECT_TRUE(job->is_background);
      const auto& specs =
          submissions.emplace_back(core::parse_stored(db::submission_of(database, job->comparison)))
              .specs;
      EXPECT_EQ(specs.baseline, "git:v3.9");
      candidates.push_back(specs.candidate);
      auto whole = eventful_report();
      whole.checking = 1s;
      whole.workloads[0].facts.is_generated = true;
      whole.findings[0].workload = whole.workloads[0].name;
      whole.findings.resize(head_crashes && !specs.candidate.starts_with("git:v") ? 1 : 0);
      db::put_file(database, job->id, job->lease, "report.json",
                   util::gzip(core::to_compact_json(whole)));
      queue.finish(job->id, job->lease, whole.findings.empty() ? "pass" : "fail", "");
    }
    pass(1min);
    return candidates;
  }

  TemporaryFolder folder;
  WithoutNetwork offline{folder / "site"};
  GitRepository onednn{folder / "site" / upstream_path};
  GitHubStandIn github{folder / "site"};
  server::ConfigFile file;
  db::Database database{folder / "upgate.db"};
  server::Metrics metrics{file.config};
  server::Queue queue{database, file.config, metrics};
  server::Access access{database};
  server::Context context{file,   folder.path(),           database, metrics, queue,
                          access, "https://upgate.example"};
  std::vector<core::Submission> submissions;
  std::vector<json> notices;
  std::atomic<int> hook_status = 200;
  server::HttpServer hook{"127.0.0.1:0"};
  db::Time now = std::chrono::floor<std::chrono::days>(db::now()) + 12h;
};

TEST_F(Nights, RunOnceADayFeedTheBranchPolicyAndNotifyOnlyOfChanges) {
  pass(0min);
  EXPECT_THAT(run_jobs(false),
              ElementsAre("git:v3.10", "git:" + onednn.git({"rev-parse", "HEAD"})));
  EXPECT_THAT(db::passed_nightly(database, "acme/framework"), testing::Contains("git:v3.10"));
  pass(14h);
  EXPECT_THAT(run_jobs(false), IsEmpty()) << "it is not half past two yet";
  EXPECT_THAT(notices, IsEmpty());

  hook_status = 503;
  pass(30min);
  EXPECT_THAT(run_jobs(true), SizeIs(2));
  hook_status = 200;
  pass(2min);
  ASSERT_THAT(notices, SizeIs(1));
  EXPECT_EQ(notices[0]["changes"], json{"on native, new: crash --matmul 2"});
  EXPECT_EQ(notices[0]["url"], "https://upgate.example/comparisons/4");

  onednn.change({});
  pass(72h);
  EXPECT_THAT(run_jobs(true), SizeIs(2)) << "missed nights are made up once";
  EXPECT_NE(submissions.back().seed, submissions.front().seed);
  EXPECT_THAT(submissions.back().revisited, ElementsAre("--matmul 2"));
  EXPECT_THAT(notices, SizeIs(1));

  onednn.release("v3.11");
  pass(24h);
  run_jobs(false);
  ASSERT_THAT(notices, SizeIs(3));
  EXPECT_THAT(notices[1].value("text", ""),
              AllOf(HasSubstr("git:v3.11"), HasSubstr("a new release")));
  EXPECT_THAT(notices[2].value("text", ""), HasSubstr("gone: crash"));
}

TEST_F(Nights, WaitForTheBotsRateLimit) {
  db::put_github_pause(database, now + 1h);
  pass(59min);
  EXPECT_THAT(run_jobs(false), IsEmpty());
  pass(1min);
  EXPECT_THAT(run_jobs(false), testing::SizeIs(2));
}

TEST_F(Nights, OneThatCannotStartIsToldOnce) {
  github.framework.change({{"dnnl.cmake", ""}});
  for (int tries = 0; tries < 10; ++tries) pass(6h);
  ASSERT_THAT(notices, SizeIs(1));
  EXPECT_THAT(notices[0].value("text", ""),
              HasSubstr("cannot start: the main branch has no oneDNN pin"));
}

TEST_F(Nights, MistakesShowWhenTheServerStarts) {
  const auto refusal = [&](const std::string& table) {
    return error_of<util::InputError>([&] {
      file.config = core::parse_config("[[nightly]]\nrepository = 'a/b'\n" + table, "upgate.toml");
      pass(0min);
    });
  };
  EXPECT_THAT(refusal("at = '2 am'"), HasSubstr("line 3: expected a time of day"));
  EXPECT_THAT(refusal("url = 'https://me:secret@example.org/a'"), HasSubstr("without credentials"));
  EXPECT_THAT(refusal("[[nightly]]\nrepository = 'A/b'"), HasSubstr("already"));
  EXPECT_THAT(refusal("workloads = ['resnet5']"), HasSubstr("[[nightly]] of a/b"));
  put(folder / "nightly-webhook", "hooks.example/secret");
  EXPECT_THAT(refusal("at = 02:30:00"),
              AllOf(HasSubstr("one https:// URL"), Not(HasSubstr("secret"))));
}

}  // namespace
}  // namespace upgate::test
