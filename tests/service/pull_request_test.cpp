// A pull request's life, with the built upgate as a GitHub App, its own runner and the real oneDNN.
#include "tests/service/running.hpp"
#include "tests/support/git_repository.hpp"
#include "tests/support/github.hpp"
#include "tests/support/planted.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;

class OnGitHub : public Running {
 protected:
  void start_bot(const std::string& config = {}) {
    put(folder / "upgate.toml", config + github.configure(folder / "data", true));
    serve({});
    github.hook = api.url;
  }

  void act(const GitHubStandIn::Delivery& delivery) {
    EXPECT_EQ(github.deliver(delivery).status, 202);
    settle(api, github);
  }

  // The reply, if there is one.
  std::string command(const std::string& login, const std::string& words) {
    const auto before = github.comments().size();
    act(github.say(login, "@upgate " + words));
    const auto comments = github.comments();
    return comments.size() > before ? comments.back() : "";
  }

  void await(const std::string& commit, const std::string& state) {
    const auto has_come = [&] { return github.status(commit)["state"] == state; };
    // It may have to download both versions first.
    for (int minutes = 0; minutes < 5 && !eventually(has_come);) ++minutes;
    ASSERT_TRUE(has_come()) << github.status(commit);
    settle(api, github);
  }

  std::size_t comparisons() { return api.get("comparisons")["comparisons"].size(); }

  WithoutNetwork offline{folder / "site"};
  GitHubStandIn github{folder / "site"};
};

TEST_F(OnGitHub, BisectAddsTheCulpritToTheCommentAndKeepsAPrivateCaseToItself) {
  auto [history, commits] = PlantedReleases();
  put(folder / "own.txt", "--eltwise 86753\n");
  github.framework.change({{"deps.env", "ONEDNN=v1.1\n"}});
  start_bot(fmt::format(R"(pin = {{file = "deps.env", pattern = "ONEDNN={{}}", spec = "{0}"}}
workload = {{name = "own", file = "own.txt", private = true}}
service = {{allow-sources = ["{1}"], allow-cmake-options = {2}}}
pull-requests = {{workloads = ["own"], cases = ["{3}"], cmake-options = {2}, timing = false}}
)",
                        history.spec("{}"), history.spec("v*"), PlantedReleases::build_options,
                        benchmarks::PlantedHistory::unwritten));
  github.framework.branch("upgrade");
  const auto head = github.framework.change({{"deps.env", "ONEDNN=v2.0\n"}});
  act(github.open(head));
  await(head, "failure");
  EXPECT_THAT(command("stranger", "bisect"), HasSubstr("Only this pull request's author"));
  EXPECT_THAT(command("author", "bisect crash-0"), HasSubstr("nothing to bisect"));

  EXPECT_EQ(command("author", "bisect please"), "");
  const auto has_ended = [&] {
    return util::contains(github.comments().front(), "2 commits named");
  };
  for (int minutes = 0; minutes < 5 && !eventually(has_ended);) ++minutes;
  const auto comment = github.comments().front();
  EXPECT_THAT(comment, AllOf(HasSubstr("**new crash** with commit"),
                             HasSubstr(commits["crash"].substr(0, 12)), HasSubstr("branch has"),
                             HasSubstr("Smallest case"), HasSubstr("❌ FAIL"),
                             Not(HasSubstr("eltwise 86753"))));
  EXPECT_THAT(api.get("searches/2").dump(), Not(HasSubstr("eltwise 86753")));
  EXPECT_THAT(api.get("searches/2?private=true").dump(), HasSubstr("eltwise 86753"));
  EXPECT_THAT(api.call("GET", "jobs/2/files/bug-1.md?private=true").text, HasSubstr("--lrn"));
}

// A pull request from oneDNN 2.6 to 3.7, whose change of API fails on every CPU. Its job runs until
// the gate is open.
class Upgrading : public OnGitHub {
 protected:
  void SetUp() override {
    OnGitHub::SetUp();
    if (IsSkipped()) return;
    github.framework.change(
        {{"deps.env", "ONEDNN_SUITE=bookworm\n"}, {"upgate.toml", any_speed + R"(api = true
[[pin]]
file = "deps.env"
pattern = "ONEDNN_SUITE={}"
spec = "debian:{}"
[pull-requests]
workloads = ["gate"]
cases = ["--eltwise --alg=relu 64"]
threads = 1
timing = false
)"}});
    start_bot(gate);
    github.framework.branch("upgrade");
    // The pull request's own policy would let everything through.
    head = github.framework.change({{"deps.env", "ONEDNN_SUITE=trixie\n"}, {"upgate.toml", "#\n"}});
  }

  void open_gate() { put(folder / "open", ""); }

  void open_and_fail() {
    open_gate();
    act(github.open(head));
    await(head, "failure");
  }

  std::string head;
};

TEST_F(Upgrading, AForgedOrReplayedDeliveryStartsNothing) {
  const auto opened = github.open(head);
  EXPECT_EQ(github.deliver(opened, "a forger's guess").status, 403);
  settle(api, github);
  EXPECT_EQ(comparisons(), 0U);
  act(opened);
  EXPECT_EQ(github.deliver(opened).body["status"], "duplicate");
  EXPECT_EQ(github.deliver({opened.event, opened.body}).body["status"], "duplicate")
      << "under another id";
  EXPECT_EQ(comparisons(), 1U);
}

TEST_F(Upgrading, TheBaseBranchsPolicyGivesTheStatusTheLabelTheCommentAndTheReport) {
  open_and_fail();
  EXPECT_THAT(github.states(head, "upgate/native"), ElementsAre("pending", "failure"));
  EXPECT_THAT(github.labels(), ElementsAre("upgate: fail"));
  EXPECT_THAT(github.comments(),
              ElementsAre(AllOf(StartsWith("## ❌ FAIL\n\n**no finding reaches your workloads"),
                                HasSubstr("; elsewhere: 1 change of the API**"),
                                HasSubstr("Not performance only"), HasSubstr("2.6.3 → 3.7.2"),
                                HasSubstr("upgate compare debian:bookworm debian:trixie"))));
  EXPECT_THAT(system::HttpClient().send({"GET", github.status(head)["target_url"]}).body,
              AllOf(HasSubstr("FAIL"), HasSubstr("--eltwise 64  ok, not timed")));
}

TEST_F(Upgrading, APushSupersedesTheVerdictAndTheJobOfTheCommitBefore) {
  open_and_fail();
  fs::remove(folder / "open");
  const auto second = github.framework.change({{"notes", "second"}});
  act(github.push(second));
  ASSERT_TRUE(eventually([&] { return is_at_gate(); }));
  EXPECT_THAT(github.labels(), IsEmpty());
  EXPECT_THAT(github.comments(), ElementsAre(StartsWith("## ⏳ RUNNING")));

  const auto third = github.framework.change({{"notes", "third"}});
  act(github.push(third));
  EXPECT_EQ(api.get("comparisons/2/status")["state"], "cancelled");
  EXPECT_THAT(github.states(second, "upgate/native"), ElementsAre("pending", "error"));
  EXPECT_THAT(github.states(third, "upgate/native"), ElementsAre("pending"));
  open_gate();
  await(third, "failure");
  EXPECT_THAT(github.states(second), ElementsAre("pending", "error"));
}

TEST_F(Upgrading, ACommandWithoutPermissionGetsARefusalAndDoesNothing) {
  act(github.open(head));
  for (const auto* words : {"run ci [all]", "run ci [native]", "cancel", "add [pr-ready]"})
    EXPECT_THAT(command("stranger", words),
                StartsWith("@stranger Only this pull request's author"));
  for (const auto* login : {"stranger", "author"})
    EXPECT_THAT(command(login, "accept api-0123456789ab We call none of these functions."),
                HasSubstr("Only those with write permission can accept"));
  EXPECT_EQ(comparisons(), 1U);
  EXPECT_EQ(api.get("comparisons/1/status")["verdict"], nullptr);
  EXPECT_THAT(github.labels(), IsEmpty());
  for (const auto* login : {"stranger", "author", "maintainer"})
    EXPECT_THAT(command(login, "help"), HasSubstr("accept FINDING REASON"));
}

TEST_F(Upgrading, TheAuthorAndAMaintainerGiveCommandsAlsoAfterTheAppsTokenHasRunOut) {
  act(github.open(head));
  github.end_tokens();
  for (const std::string login : {"author", "maintainer"}) {
    const auto before = comparisons();
    command(login, "cancel");
    EXPECT_EQ(github.status(head)["state"], "error");
    EXPECT_EQ(command(login, "run ci [native]"), "");
    EXPECT_EQ(github.status(head)["state"], "pending");
    EXPECT_EQ(comparisons(), before);
    EXPECT_EQ(command(login, "run ci [all]"), "");
    EXPECT_EQ(comparisons(), before + 1);
    EXPECT_EQ(command(login, "add [pr-" + login + "]"), "");
  }
  EXPECT_THAT(github.labels(), ElementsAre("pr-author", "pr-maintainer"));
}

TEST_F(Upgrading, AResultIsWrittenOnceThroughARestartA502AndBothRateLimits) {
  act(github.open(head));
  for (const auto* words : {"cancel", "run ci [all]", "add [pr-author]"}) command("author", words);
  ASSERT_TRUE(eventually([&] { return is_at_gate(); }));
  serve({});
  github.fail({"POST /statuses", 502, true});
  github.fail({"PATCH /comments", 429, false, 2s});
  github.fail({"POST /labels", 403, false, 2s});
  open_gate();
  await(head, "failure");
  EXPECT_FALSE(github.has_faults());
  EXPECT_EQ(std::ranges::count(github.states(head), "failure"), 1);
  EXPECT_THAT(github.labels(), ElementsAre("pr-author", "upgate: fail"));
  EXPECT_THAT(github.comments(), ElementsAre(StartsWith("## ❌ FAIL"),
                                             StartsWith("**❌ FAIL**, where it was undecided")));
}

TEST_F(Upgrading, AnAcceptanceIsAnnouncedOnceThoughTheServerDiesBeforeGitHubAnswers) {
  open_and_fail();
  const auto comment = github.comments().at(0);
  std::smatch id;
  ASSERT_TRUE(std::regex_search(comment, id, std::regex("api-[0-9a-f]{12}")));
  const auto accept = "@upgate accept " + id.str() + " We call none of these functions.";
  github.holds_answer = true;
  github.fail({"POST /7/comments", 502, true});
  EXPECT_EQ(github.deliver(github.say("maintainer", accept)).status, 202);
  ASSERT_TRUE(eventually([&] { return !github.has_faults(); }));
  server.reset();
  github.holds_answer = false;
  serve({});
  await(head, "success");
  EXPECT_THAT(github.labels(), ElementsAre("upgate: pass"));
  EXPECT_THAT(
      github.comments(),
      ElementsAre(AllOf(StartsWith("## ✅ PASS"),
                        HasSubstr("accepted: We call none of these functions. (by maintainer)")),
                  StartsWith("**✅ PASS**, where it was fail")));
}

TEST_F(OnGitHub, ABazelPinIsBuiltWithThePatchesOfItsOwnSide) {
  use_an_empty_cache();
  TinyRepository onednn(folder / "site" / upstream_path);
  const auto patch_adding = [](const std::string& line) {
    return "--- a/version.cpp\n+++ b/version.cpp\n@@ -1,2 +1,3 @@\n const char* version = "
           "\"version-first\";\n+" +
           line + "\n const char* flavour = FLAVOUR;\n";
  };
  github.framework.change(
      {{"workspace2.bzl", bazel_pin("onednn", "v1", R"(patch_file = ["//dnn:own.patch"],)")},
       {"dnn/own.patch", patch_adding("// caf\xe9")}});
  start_bot("[service]\ndefault-targets = ['gcc']\n[[target]]\nname = 'gcc'\nbuild-only = true\n");
  github.framework.branch("upgrade");
  const auto head =
      github.framework.change({{"dnn/own.patch", patch_adding("#error <b>ask</b> @everyone")}});
  act(github.open(head, "maintainer"));
  await(head, "failure");
  EXPECT_THAT(github.comments(),
              ElementsAre(AllOf(
                  HasSubstr("**the candidate does not build"), HasSubstr("**new build** on `gcc`"),
                  HasSubstr("`<b>ask</b>` `@everyone`"), HasSubstr("upgate compare --repo . "))));
}

TEST_F(OnGitHub, TheBaseBranchsOwnLogRunsAndItsPrivateShapesStayOffThePullRequest) {
  const auto* config = R"([[pin]]
file = "suite"
pattern = "suite {}"
spec = "debian:{}"
[[workload]]
name = "ranker"
file = "models/ranker.txt"
private = true
[pull-requests]
workloads = ["ranker"]
timing = false
)";
  github.framework.change({{"suite", "suite bookworm"},
                           {"upgate.toml", config},
                           {"models/ranker.txt", "--eltwise 43x21\r\n"}});
  start_bot();
  github.framework.branch("upgrade");
  const auto head = github.framework.change(
      {{"suite", "suite trixie"}, {"models/ranker.txt", "--eltwise 8765\n"}});
  act(github.open(head));
  await(head, "success");
  EXPECT_THAT(api.get("comparisons/1?private=true")["reports"][0]["cases"].dump(),
              HasSubstr("43x21"));
  EXPECT_THAT(github.comments().at(0) +
                  system::HttpClient().send({"GET", github.status(head)["target_url"]}).body,
              Not(HasSubstr("43x21")));
}

}  // namespace
}  // namespace upgate::test
